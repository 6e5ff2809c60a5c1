package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.QuietPeriod;
import dev.orca.cad.Roster;
import dev.orca.core.Disk;
import dev.orca.core.Self;
import dev.orca.core.Store;
import dev.orca.core.Surroundings;
import dev.orca.core.wire.Hello;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the leader concludes from who has joined: the roster, the write rule, and the quiet period. */
final class Membership {
    private final Surroundings around;
    private final Self self;
    private final Disk<LeaderStore> disk;
    private final QuietPeriod quiet;
    private final Map<Long, Hello> early = new TreeMap<>();

    private long epochStart;
    private long epochQuorumAt;
    private @Nullable Roster saved;
    private boolean saving;
    private boolean witnessVotes;

    Membership(Surroundings around, Disk<LeaderStore> disk, Past past) {
        this.around = around;
        this.self = around.self();
        this.disk = disk;
        this.quiet = new QuietPeriod(
                past.configurations().voters(),
                past.configurations().changing() ? Long.MAX_VALUE : past.configChangedAt(),
                past.roleEndedAt());
        quiet.leasesInUse(past.removalNanos());
        quiet.letGo(around.settings().id());
        past.farewell()
                .filter(farewell -> farewell.epoch() == past.currentEpoch())
                .ifPresent(farewell -> quiet.letGo(farewell.server()));
    }

    /** A follower has promised to ignore older leaders, and has answered none since it made its hello. */
    void joined(Introduction follower) {
        Hello hello = follower.hello();
        quiet.leasesInUse(hello.removalNanos());
        quiet.letGo(follower.server());
        if (epochQuorumAt == 0) {
            quiet.leftRoleAt(follower.readAt() - hello.roleEndedNanos());
            early.put(follower.server(), hello);
        } else {
            self.useRoster(seen(self.roster(), follower.server(), hello));
        }
    }

    void established(long start, boolean withLoss) {
        epochStart = start;
        epochQuorumAt = around.host().nanos();
        Roster roster = self.roster();
        for (Hello hello : early.values()) {
            roster = roster.newer(hello.roster());
        }
        for (Map.Entry<Long, Hello> follower : early.entrySet()) {
            roster = seen(roster, follower.getKey(), follower.getValue());
        }
        roster = seen(roster, around.settings().id(), self.hello(true));
        self.useRoster(withLoss ? roster.withExpiryOwed(true, start) : roster);
        early.clear();
    }

    private Roster seen(Roster roster, long server, Hello hello) {
        return roster.seen(server, hello.mode(), epochStart)
                .seenAsWitness(server, hello.reserve().isPresent(), epochStart);
    }

    void sessionsExpired() {
        self.useRoster(self.roster().withExpiryOwed(false, epochStart));
        saveRoster();
    }

    /** Returns whether the roster is on disk. If it is not, it will be, and a burst follows. */
    boolean saveRoster() {
        boolean current = self.roster().equals(saved);
        if (!current && !saving) {
            saving = true;
            disk.inOrder(Store::saveRoster, stored -> {
                saving = false;
                saved = stored;
                saveRoster();
                around.host().wake();
            });
        }
        return current;
    }

    boolean isSavingRoster() {
        return saving;
    }

    long quietUntil() {
        return quiet.end(epochQuorumAt);
    }

    /** Call it after every change of the roster or the voters. */
    void inform(Coordinator coordinator, Set<Long> voters) {
        coordinator.useWriteRule(
                self.roster().writesInForce(around.settings().mode().writes(), voters));
        coordinator.quietOnlyUntil(quietUntil());
        witnessVotes = self.roster().witnesses().stream().anyMatch(voters::contains);
    }

    /** As of the last {@link #inform}. */
    boolean witnessVotes() {
        return witnessVotes;
    }
}
