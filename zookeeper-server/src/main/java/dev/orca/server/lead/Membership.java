package dev.orca.server.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.QuietPeriod;
import dev.orca.cad.Roster;
import dev.orca.cad.WriteRule;
import dev.orca.core.wire.Hello;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Replica;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.zookeeper.server.quorum.QuorumPeer;

/** What the leader concludes from who has joined: the write rule, and the quiet period. Guarded by the engine. */
final class Membership {
    private final Replica replica;
    private final QuorumPeer peer;
    private final QuietPeriod quiet;
    private final Map<Long, Hello> early = new HashMap<>();
    private long epochStart;
    private long epochQuorumAt;

    Membership(Replica replica) throws IOException {
        this.replica = replica;
        this.peer = replica.peer();
        boolean reconfigPending = peer.getLastSeenQuorumVerifier().getVersion()
                > peer.getQuorumVerifier().getVersion();
        long roleEndedNanos = replica.roleEndedNanos();
        this.quiet = new QuietPeriod(
                peer.getCurrentAndNextConfigVoters(),
                reconfigPending ? Long.MAX_VALUE : replica.configChangedAt(),
                Clock.now() - roleEndedNanos);
        quiet.leasesInUse(replica.removalNanos());
        quiet.letGo(peer.getMyId());
        Replica.Farewell farewell = replica.farewell();
        if (farewell != null && farewell.epoch() == peer.getCurrentEpoch()) {
            quiet.letGo(farewell.server());
        }
    }

    /** A follower has promised to ignore older leaders, and has answered none since it made its hello. */
    void joined(long server, Hello hello, long helloReadAt) {
        quiet.leasesInUse(hello.removalNanos());
        quiet.letGo(server);
        if (epochQuorumAt == 0) {
            quiet.leftRoleAt(helloReadAt - hello.roleEndedNanos());
            early.put(server, hello);
        } else {
            replica.roster().set(replica.roster().get().seen(server, hello.mode(), epochStart));
        }
    }

    void established(long start, boolean withLoss) {
        epochStart = start;
        epochQuorumAt = Clock.now();
        Roster roster = replica.roster().get();
        for (Hello hello : early.values()) {
            roster = roster.newer(hello.roster());
        }
        for (Map.Entry<Long, Hello> follower : early.entrySet()) {
            roster = roster.seen(follower.getKey(), follower.getValue().mode(), start);
        }
        roster = roster.seen(peer.getMyId(), replica.config().mode(), start);
        replica.roster().set(withLoss ? roster.withExpiryOwed(true, start) : roster);
        early.clear();
    }

    void sessionsExpired() {
        replica.roster().set(replica.roster().get().withExpiryOwed(false, epochStart));
        replica.saveRosterInBackground();
    }

    long quietUntil() {
        return quiet.end(epochQuorumAt);
    }

    /** Call it after every change of the roster or the voters. */
    void inform(Coordinator coordinator) {
        WriteRule configured = replica.config().mode().writes();
        coordinator.useWriteRule(replica.roster()
                .get()
                .writesInForce(configured, peer.getVotingView().keySet()));
        coordinator.quietOnlyUntil(quietUntil());
    }
}
