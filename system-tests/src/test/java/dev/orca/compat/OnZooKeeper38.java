package dev.orca.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Version;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/** Runs in a JVM of its own, with ZooKeeper 3.8's jars first: {@code server ... zoo.cfg} or {@code client address}. */
public final class OnZooKeeper38 {
    private OnZooKeeper38() {}

    public static void main(String[] arguments) throws Exception {
        String last = arguments[arguments.length - 1];
        if (arguments[0].equals("server")) {
            QuorumPeerMain.main(new String[] {last});
            return;
        }
        try (ZooKeeper session = new ZooKeeper(last, 60_000, event -> {})) {
            CountDownLatch changed = new CountDownLatch(1);
            session.addWatch("/old-client", event -> changed.countDown(), AddWatchMode.PERSISTENT);
            session.multi(List.of(
                    Op.create("/old-client", null, OPEN_ACL_UNSAFE, CreateMode.PERSISTENT),
                    Op.create("/old-client/lock", null, OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL_SEQUENTIAL)));
            changed.await();
            String report = Version.getVersion() + " saw " + session.getChildren("/old-client", false);
            session.setData("/old-client", report.getBytes(UTF_8), 0);
        }
    }
}
