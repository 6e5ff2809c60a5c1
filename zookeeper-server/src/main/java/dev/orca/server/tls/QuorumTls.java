package dev.orca.server.tls;

import org.apache.zookeeper.common.QuorumX509Util;
import org.apache.zookeeper.common.SSLContextAndOptions;
import org.apache.zookeeper.common.X509Exception.SSLContextException;
import org.apache.zookeeper.common.ZKConfig;
import org.jspecify.annotations.Nullable;

/** ZooKeeper's TLS between servers. Each new connection, in either direction, asks it for the context. */
public final class QuorumTls extends QuorumX509Util {
    private volatile @Nullable StoreWatch watch;
    private volatile @Nullable SSLContextAndOptions renewed;

    public QuorumTls() {}

    @Override
    public void enableCertFileReloading() {
        StoreWatch started =
                new StoreWatch("TLS between servers", this, () -> renewed = createSSLContextAndOptions(new ZKConfig()));
        watch = started;
        started.start();
    }

    @Override
    public SSLContextAndOptions getDefaultSSLContextAndOptions() throws SSLContextException {
        SSLContextAndOptions latest = renewed;
        return latest != null ? latest : super.getDefaultSSLContextAndOptions();
    }

    @Override
    public void close() {
        StoreWatch started = watch;
        if (started != null) {
            started.close();
        }
        super.close();
    }
}
