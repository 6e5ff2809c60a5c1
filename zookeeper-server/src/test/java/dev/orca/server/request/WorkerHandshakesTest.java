package dev.orca.server.request;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import org.apache.zookeeper.common.ZKConfig;
import org.junit.jupiter.api.Test;

class WorkerHandshakesTest {
    @Test
    void keepTheChecksOfAClientsCertificateAndName() throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init((KeyStore) null, null);
        try (ClientTls tls = new ClientTls()) {
            ZKConfig config = new ZKConfig();
            config.setProperty(tls.getSslClientHostnameVerificationEnabledProperty(), "true");
            SslContext context = tls.createNettySslContextForServer(config, keys.getKeyManagers()[0], null);

            SslHandler handler = context.newHandler(ByteBufAllocator.DEFAULT);

            assertThat(handler.engine().getNeedClientAuth()).isTrue();
            assertThat(handler.engine().getSSLParameters().getEndpointIdentificationAlgorithm())
                    .isEqualTo("HTTPS");
        }
    }
}
