package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An observer's reads through a follower that holds a lease. The lease is long, so that a test has time within it. */
class VouchingTest {
    private static Cluster cluster;
    private static Server leader;
    private static Server master;
    private static Server observer;

    private String path;
    private Client reader;

    @BeforeAll
    static void start() throws IOException {
        cluster = new Cluster(
                "vouching",
                Flavor.orca(Mode.LINEARIZABLE),
                builder -> builder.observers(1).config("orca.leaseMs", 3000));
        leader = cluster.heal();
        master = cluster.ensemble.followers().get(0);
        observer = cluster.ensemble.observers().get(0);
        int port = cluster.ensemble.reservePort();
        master.setConfig("observerMasterPort", port).restart();
        observer.setConfig("observerMasterPort", port).restart();
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @BeforeEach
    void writeOnce() {
        assertThat(cluster.heal()).isSameAs(leader);
        path = cluster.newPath();
        reader = cluster.newClient(observer);
        cluster.on(leader).create(path, "old").ok();
        assertThat(reader.get(path).await()).isEqualTo("old");
    }

    @Test
    void aReadNeedsNoLeaderAndASyncDoes() {
        leader.pause();
        Reply read = reader.get(path);
        Reply sync = reader.sync();

        assertThat(read.await()).isEqualTo("old");
        Reply.assertHeld(List.of(sync));
        leader.resume();
        sync.ok();
    }

    @Test
    void aReadWaitsForACommitThatIsOnItsWayToTheMaster() {
        cluster.ensemble.network().setDelay(leader, master, Duration.ofMillis(250));

        cluster.on(leader).set(path, "new").ok();

        assertThat(master.metric("zk_orca_active_member")).isOne();
        assertThat(reader.get(path).await()).isEqualTo("new");
    }

    @Test
    void aMasterThatHasLostItsLeaseVouchesForNothing() {
        long lapses = master.metric("zk_orca_lease_lapses");
        cluster.ensemble.network().setDelay(leader, master, Duration.ofSeconds(6));

        cluster.on(leader).set(path, "new").ok();
        Reply read = reader.get(path);

        Reply.assertHeld(List.of(read));
        cluster.ensemble.network().heal();
        assertThat(read.await()).isEqualTo("new");
        eventually().until(() -> master.metric("zk_orca_lease_lapses") > lapses);
    }
}
