package dev.orca.server.repair;

import dev.orca.server.storage.Zxids;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Whether a server without data may vote. It cannot know if it is new or has lost its volume. If it had acknowledged a
 * write, its vote could elect a server that lacks the write. So it votes only among other empty servers, once it has
 * given every voter the time to say that it has data.
 *
 * <p>The evidence is the votes themselves, so it works beside ZooKeeper's servers too. Safe for any thread.
 */
final class EmptyStart {
    /** How long a voter that cannot be connected to is waited for. */
    private static final Duration CONNECT_GRACE = Duration.ofSeconds(1);
    /** How long a voter that is connected and silent is waited for. */
    private static final Duration SILENCE_GRACE = Duration.ofSeconds(10);

    private final Member member;
    private final Wire wire;
    private final Map<Long, Boolean> hasData = new ConcurrentHashMap<>();
    private final AtomicLong highestEpoch = new AtomicLong();
    private final boolean autoCreate = Boolean.parseBoolean(System.getProperty("zookeeper.db.autocreate", "true"));

    EmptyStart(Member member, Wire wire) {
        this.member = member;
        this.wire = wire;
    }

    /** Returns whether the vote shows data. A server that has only opened the first epoch has none. */
    boolean note(long server, boolean looking, long zxid, long epoch) {
        boolean pastFirstEpochStart = zxid > 0 && (Zxids.counter(zxid) != 0 || Zxids.epoch(zxid) > 1);
        boolean zxidIsCurrent = looking && zxid != Zxids.NONE;
        boolean data = zxidIsCurrent ? pastFirstEpochStart : epoch > 0;
        hasData.put(server, data);
        highestEpoch.accumulateAndGet(epoch, Math::max);
        return data;
    }

    Set<Long> votersWithData() {
        Set<Long> voters = new TreeSet<>(member.otherVoters());
        voters.removeIf(voter -> !hasData.getOrDefault(voter, false));
        return voters;
    }

    /** The highest epoch in any vote so far. */
    long highestEpoch() {
        return highestEpoch.get();
    }

    boolean autoCreate() {
        return autoCreate;
    }

    boolean mayVote(Duration listened) {
        if (!autoCreate || !votersWithData().isEmpty()) {
            return false;
        }
        return member.otherVoters().stream()
                .allMatch(voter -> hasData.containsKey(voter)
                        || listened.compareTo(wire.connected(voter) ? SILENCE_GRACE : CONNECT_GRACE) > 0);
    }
}
