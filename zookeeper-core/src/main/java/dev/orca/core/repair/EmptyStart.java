package dev.orca.core.repair;

import dev.orca.cad.Lineage;
import dev.orca.core.Zxids;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Whether a server without data may vote. It cannot know if it is new or has lost its volume. If it had acknowledged a
 * write, its vote could elect a server that lacks the write. So it votes only among other empty servers, once it has
 * heard every voter, or where a majority may start alone, has given each the time to say that it has data.
 *
 * <p>A server that the others' history never had as a voter has acknowledged nothing. It is a <em>newcomer</em>, and
 * may vote for a server that has data.
 *
 * <p>Most of the evidence is the votes themselves, so it works beside ZooKeeper's servers too.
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
        /** A standalone server wrote its data, which so has never had a voter. */
        STANDALONE,
        TRANSACTIONS
    }

    private final boolean byMajority;
    private final boolean autoCreate;
    private final Map<Long, Past> pasts = new HashMap<>();
    private long highestEpoch;
    private boolean newcomer;

    /**
     * Starts with no voter heard.
     *
     * @param byMajority as in ZooKeeper, a majority of empty servers may start a new ensemble without the rest
     * @param autoCreate {@code zookeeper.db.autocreate}
     */
    EmptyStart(boolean byMajority, boolean autoCreate) {
        this.byMajority = byMajority;
        this.autoCreate = autoCreate;
    }

    /** Returns whether the vote shows data. */
    boolean note(long server, boolean looking, long zxid, long epoch) {
        boolean pastFirstEpochStart = zxid > 0 && (Zxids.counter(zxid) != 0 || Zxids.epoch(zxid) > 1);
        boolean zxidIsCurrent = looking && zxid != Zxids.NONE;
        Past past = epoch > 0 ? Past.EPOCH_ONLY : Past.NONE;
        if (pastFirstEpochStart || (!zxidIsCurrent && epoch > 0)) {
            past = epoch == 0 && Zxids.epoch(zxid) == 0 ? Past.STANDALONE : Past.TRANSACTIONS;
        }
        pasts.put(server, past);
        highestEpoch = Math.max(highestEpoch, epoch);
        return past != Past.NONE;
    }

    Set<Long> withData(Voters all) {
        Set<Long> voters = new TreeSet<>(all.others());
        voters.removeIf(voter -> switch (pasts.getOrDefault(voter, Past.NONE)) {
            case NONE -> true;
            case EPOCH_ONLY -> all.founding();
            case STANDALONE, TRANSACTIONS -> false;
        });
        return voters;
    }

    /** The highest epoch in any vote so far. */
    long highestEpoch() {
        return highestEpoch;
    }

    boolean byMajority() {
        return byMajority;
    }

    boolean autoCreate() {
        return autoCreate;
    }

    /** The voters that have not said whether they have data. */
    Set<Long> unheard(Voters all) {
        Set<Long> voters = new TreeSet<>(all.others());
        voters.removeAll(pasts.keySet());
        return voters;
    }

    /**
     * Takes this server for a newcomer if every voter of the others' history says that it was none. One of them alone may
     * have missed the change that added it.
     */
    void noteStatuses(long self, Voters all, Map<Long, Message.Status> statuses) {
        Map<Long, Message.Status> holders = new HashMap<>(statuses);
        holders.values().removeIf(status -> status.whole() && status.currentEpoch() == 0 && status.lastZxid() == 0);
        boolean neverVoted = holders.values().stream().allMatch(status -> {
            Set<Long> voters = status.lineage().voters();
            boolean known =
                    status.whole() && !voters.isEmpty() && status.lineage().epoch() == status.currentEpoch();
            boolean standalone = voters.equals(Set.of(Lineage.STANDALONE_VOTER));
            return known
                    && !voters.contains(self)
                    && (standalone || holders.keySet().containsAll(voters));
        });
        if (neverVoted && !holders.isEmpty() && statuses.keySet().containsAll(withData(all))) {
            becomeNewcomer();
        }
    }

    void becomeNewcomer() {
        newcomer = true;
    }

    boolean isNewcomer(Voters all) {
        Set<Long> withData = withData(all);
        return newcomer
                || (!withData.isEmpty() && withData.stream().allMatch(voter -> pasts.get(voter) == Past.STANDALONE));
    }

    boolean mayVote(Voters all, Duration listened) {
        if (!autoCreate) {
            return false;
        }
        if (isNewcomer(all)) {
            return true;
        }
        if (!withData(all).isEmpty()) {
            return false;
        }
        if (!byMajority && !all.founding()) {
            return unheard(all).isEmpty();
        }
        return all.others().stream()
                .allMatch(voter -> pasts.containsKey(voter)
                        || listened.compareTo(all.connected().contains(voter) ? SILENCE_GRACE : CONNECT_GRACE) > 0);
    }
}
