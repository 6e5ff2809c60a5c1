package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.HostProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lock holder with no write in flight keeps its session when it moves while other sessions' writes are held up. */
class ResumeWaitTest {
    private static final int SESSION_MILLIS = 4000;

    private final List<KeeperState> states = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"stock", "zookeeper"})
    void whileTheDisksStall(String flavor) throws IOException {
        try (Cluster cluster = new Cluster("resume-wait", Flavor.named(flavor), builder -> {})) {
            Server leader = cluster.heal();
            Server left = cluster.ensemble.followers().get(0);
            Client writer = cluster.on(leader);
            Client holder = holderOn(left, cluster.ensemble);

            cluster.hangDisks();
            long proposed = leader.metric("zk_proposal_count");
            writer.create("/unrelated", "");
            eventually().until(() -> leader.metric("zk_proposal_count") > proposed);
            left.kill();

            assertResumes(holder);
        }
    }

    /** A leader's tree then bears the start of its last epoch, a zxid that no follower will ever apply. */
    @Test
    void afterEpochsWithoutATransaction() throws IOException {
        try (Cluster cluster = new Cluster("resume-wait", Flavor.orca(Mode.STOCK), builder -> {})) {
            List<Client> idle =
                    cluster.ensemble.servers().stream().map(cluster::newClient).toList();
            for (int epoch = 0; epoch < 2; epoch++) {
                Server leader = cluster.heal();
                cluster.ensemble.stop(cluster.ensemble.followers());
                eventually().until(() -> !leader.role().isServing());
            }
            cluster.heal();

            eventually()
                    .until(() -> idle.stream()
                            .allMatch(client -> client.zk().getState().isConnected()));
            assertThat(idle).allMatch(Client::awaitConnectedOrExpired);
        }
    }

    /** The client tries the servers in this order, and so starts on the first. */
    private Client holderOn(Server first, Ensemble ensemble) throws IOException {
        List<InetSocketAddress> order = Stream.concat(Stream.of(first), ensemble.servers().stream())
                .distinct()
                .map(server -> new ConnectStringParser(server.address())
                        .getServerAddresses()
                        .get(0))
                .map(address -> new InetSocketAddress(address.getHostString(), address.getPort()))
                .toList();
        HostProvider inOrder = new HostProvider() {
            private int tries;

            @Override
            public int size() {
                return order.size();
            }

            @Override
            public InetSocketAddress next(long spinDelay) {
                return order.get(tries++ % order.size());
            }

            @Override
            public void onConnected() {}

            @Override
            public boolean updateServerList(Collection<InetSocketAddress> servers, InetSocketAddress current) {
                return false;
            }
        };
        Client holder = new Client(
                new ZooKeeper(first.address(), SESSION_MILLIS, event -> states.add(event.getState()), false, inOrder));
        holder.create("/lock", "", CreateMode.EPHEMERAL).ok();
        states.clear();
        return holder;
    }

    private void assertResumes(Client holder) {
        try {
            eventually()
                    .until(() -> states.contains(KeeperState.SyncConnected) || states.contains(KeeperState.Expired));
            assertThat(states).doesNotContain(KeeperState.Expired);
        } finally {
            holder.abandon();
        }
    }
}
