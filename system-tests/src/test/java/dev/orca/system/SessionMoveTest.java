package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A session that moves while its old connection has a write in flight. */
class SessionMoveTest {
    private static Cluster cluster;
    private static Ensemble ensemble;

    private Server leader;
    private Server left;
    private Server other;
    private String path;
    private Client old;

    /** Long leases keep a write waiting for a dead member until the session has moved. */
    @BeforeAll
    static void start() throws IOException {
        cluster = new Cluster(
                "move",
                Flavor.orca(Mode.LINEARIZABLE),
                builder -> builder.config("orca.ioThreads", 4)
                        .config("orca.leaseMs", 3000)
                        .config("orca.removalMs", 4000));
        ensemble = cluster.ensemble;
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @BeforeEach
    void heal() {
        leader = cluster.heal();
        left = ensemble.followers().get(0);
        other = ensemble.followers().get(1);
        path = cluster.newPath();
        cluster.on(leader).create(path, "").ok();
        cluster.on(leader).create(path + "-guarded", "").ok();
        old = cluster.newClient(left);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLockRecipeFindsTheNodeOfItsUnansweredCreate(boolean toTheLeader) throws IOException {
        dieOnceProposed(() -> old.create(path + "/lock-", "", CreateMode.EPHEMERAL_SEQUENTIAL));

        Client moved = cluster.resume(old, toTheLeader ? leader : other);

        assertThat(moved.children(path).await()).isEqualTo("lock-0000000000");
    }

    /** Both writes are the first of their handles, and so have the same xid. */
    @Test
    void aFailedCompareAndSetDoesNotGetTheReplyToAnEarlierWrite() throws IOException {
        dieOnceProposed(() -> old.set(path, "in flight"));

        Client moved = cluster.resume(old, other);

        assertThat(moved.set(path + "-guarded", "x", 7).await()).isEqualTo(Code.BADVERSION.name());
        assertThat(moved.get(path).await()).isEqualTo("in flight");
    }

    /** The old server is dead by then, but what it sent is still on its way. */
    @Test
    void aWriteThatReachesTheLeaderLateNeitherLandsNorAnswersANewOne() throws IOException {
        ensemble.network().block(left, leader);
        old.multi(Op.setData(path, new byte[] {'1'}, -1));
        eventually().until(() -> left.metric("zk_outstanding_requests") > 0);
        left.kill();
        Client moved = cluster.resume(old, other);

        long proposed = leader.metric("zk_proposal_count");
        ensemble.network().block(other, leader);
        Reply next = moved.multi(Op.setData(path + "-guarded", new byte[] {'2'}, -1));
        eventually().until(() -> other.metric("zk_outstanding_requests") > 0);
        ensemble.network().unblock(left, leader);
        eventually().until(() -> leader.metric("zk_proposal_count") > proposed);
        ensemble.network().heal();

        assertThat(next.await()).isEqualTo(Reply.OK);
        assertThat(moved.get(path).await()).isEmpty();
    }

    private void dieOnceProposed(Runnable write) {
        long proposed = leader.metric("zk_proposal_count");
        ensemble.network().block(leader, left);
        write.run();
        eventually().until(() -> leader.metric("zk_proposal_count") > proposed);
        left.kill();
    }
}
