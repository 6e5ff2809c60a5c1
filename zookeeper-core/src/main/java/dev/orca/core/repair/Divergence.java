package dev.orca.core.repair;

import dev.orca.core.Zxids;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Decides whether this server's tree is the odd one out. A digest that differs from the leader's does not tell, since
 * the leader may be wrong. Only a quorum of other servers that agree does, so only a minority can ever be found wrong.
 */
public final class Divergence {
    /** Between two comparisons. */
    public static final Duration INTERVAL = Duration.ofSeconds(2);

    /** About this many observers ask a voter in one interval, however many there are. */
    private static final int ASKING_AT_ONCE = 16;

    /** What the server must do. */
    public enum Action {
        /** Withdraw any report. */
        CLEAR,
        /** Leave things as they are until the next comparison. */
        WAIT,
        REPORT,
        /** Distrust the tree, and leave the role. */
        RESYNC
    }

    /** The finding is empty with {@link Action#CLEAR}. */
    public record Verdict(Action action, String finding) {}

    /** These servers agree on the tree at this zxid, and this server does not. */
    record Finding(long zxid, Set<Long> agreeing) {
        String describe() {
            return "the tree at " + Zxids.hex(zxid) + " differs from the one on servers " + agreeing;
        }
    }

    private final boolean reportOnly;
    private int findingsInARow;

    public Divergence(boolean reportOnly) {
        this.reportOnly = reportOnly;
    }

    /** An observer that suspects nothing compares only once in this many intervals. */
    public static int observersRounds(int members) {
        return 1 + members / ASKING_AT_ONCE;
    }

    /** True if some server disagrees, so that more should be heard: a verdict needs a quorum of them. */
    public static boolean isSuspected(Message.Digests own, Map<Long, Message.Digests> others) {
        return find(own, others, servers -> true).isPresent();
    }

    public Verdict judge(Message.Digests own, Map<Long, Message.Digests> others, Predicate<Set<Long>> isQuorum) {
        Optional<Finding> finding = find(own, others, isQuorum);
        if (finding.isEmpty()) {
            startOver();
            return new Verdict(Action.CLEAR, "");
        }
        // Once is not enough: a tree from a fuzzy snapshot differs until the log has caught up with it.
        Action action = ++findingsInARow < 2 ? Action.WAIT : reportOnly ? Action.REPORT : Action.RESYNC;
        return new Verdict(action, finding.get().describe());
    }

    /** The server has no tree to compare, or has given it up. */
    public void startOver() {
        findingsInARow = 0;
    }

    /** Judges by the newest zxid for which a quorum, with or without this server, has the same digest. */
    static Optional<Finding> find(
            Message.Digests own, Map<Long, Message.Digests> others, Predicate<Set<Long>> isQuorum) {
        for (Map.Entry<Long, Long> point : own.byZxid().descendingMap().entrySet()) {
            Map<Long, Set<Long>> serversByDigest = new HashMap<>();
            others.forEach((server, digests) -> {
                Long digest = digests.byZxid().get(point.getKey());
                if (digest != null && digests.version() == own.version()) {
                    serversByDigest
                            .computeIfAbsent(digest, key -> new TreeSet<>())
                            .add(server);
                }
            });
            for (Map.Entry<Long, Set<Long>> group : serversByDigest.entrySet()) {
                if (isQuorum.test(group.getValue())) {
                    return group.getKey().equals(point.getValue())
                            ? Optional.empty()
                            : Optional.of(new Finding(point.getKey(), group.getValue()));
                }
            }
        }
        return Optional.empty();
    }
}
