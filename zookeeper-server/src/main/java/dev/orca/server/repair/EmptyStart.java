package dev.orca.server.repair;

import dev.orca.server.storage.Zxids;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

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

    private enum Past {
        NONE,
        /**
         * It has been in an epoch, and may have missed every write. So it counts as having data, except to a server that
         * helped to found that epoch and was interrupted: the two would otherwise never get started.
         */
        EPOCH_ONLY,
        TRANSACTIONS
    }

    private final Supplier<Set<Long>> otherVoters;
    private final BooleanSupplier founding;
    private final LongPredicate connected;
    private final Map<Long, Past> pasts = new ConcurrentHashMap<>();
    private final AtomicLong highestEpoch = new AtomicLong();
    private final boolean autoCreate = Boolean.parseBoolean(System.getProperty("zookeeper.db.autocreate", "true"));

    EmptyStart(Supplier<Set<Long>> otherVoters, LongPredicate connected, BooleanSupplier founding) {
        this.founding = founding;
        this.otherVoters = otherVoters;
        this.connected = connected;
    }

    /** Returns whether the vote shows data. */
    boolean note(long server, boolean looking, long zxid, long epoch) {
        boolean pastFirstEpochStart = zxid > 0 && (Zxids.counter(zxid) != 0 || Zxids.epoch(zxid) > 1);
        boolean zxidIsCurrent = looking && zxid != Zxids.NONE;
        Past past = epoch > 0 ? Past.EPOCH_ONLY : Past.NONE;
        if (zxidIsCurrent ? pastFirstEpochStart : epoch > 0) {
            past = Past.TRANSACTIONS;
        }
        pasts.put(server, past);
        highestEpoch.accumulateAndGet(epoch, Math::max);
        return past != Past.NONE;
    }

    Set<Long> votersWithData() {
        Set<Long> voters = new TreeSet<>(otherVoters.get());
        voters.removeIf(voter -> switch (pasts.getOrDefault(voter, Past.NONE)) {
            case NONE -> true;
            case EPOCH_ONLY -> founding.getAsBoolean();
            case TRANSACTIONS -> false;
        });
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
        return otherVoters.get().stream()
                .allMatch(voter -> pasts.containsKey(voter)
                        || listened.compareTo(connected.test(voter) ? SILENCE_GRACE : CONNECT_GRACE) > 0);
    }
}
