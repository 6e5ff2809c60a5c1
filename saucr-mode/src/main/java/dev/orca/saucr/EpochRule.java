package dev.orca.saucr;

import dev.orca.cad.Quorum;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Whether a would-be leader may establish its epoch.
 *
 * <p>It needs a quorum that includes enough intact servers to overlap every fast quorum, and it must reach the highest
 * position among them (max-among-minority). A server's answer counts only after it has promised to ignore older
 * leaders: until then it could still acknowledge a write, and its answer would be stale.
 */
public final class EpochRule {
    /** How complete a log is. */
    public record Position(long currentEpoch, long zxid) implements Comparable<Position> {
        private static final Comparator<Position> ORDER =
                Comparator.comparingLong(Position::currentEpoch).thenComparingLong(Position::zxid);

        @Override
        public int compareTo(Position other) {
            return ORDER.compare(this, other);
        }

        /** A server in an epoch has all that came before it, whichever zxid it knows that by. */
        public long reach() {
            return Math.max(zxid, currentEpoch << 32);
        }

        /** Whether it holds more than the other does. */
        public boolean isAheadOf(Position other) {
            return new Position(currentEpoch, reach()).compareTo(new Position(other.currentEpoch, other.reach())) > 0;
        }
    }

    /** One server's state. It accepts loss if an operator has run {@code orca recover --accept-loss} on it. */
    public record Answer(Position position, Standing standing, boolean acceptsLoss) {}

    /** What the would-be leader must do. */
    public sealed interface Verdict {
        /** No quorum has answered yet. */
        record TooFew() implements Verdict {}

        /** A quorum has answered, but {@code needed} more of the {@code absent} servers must, and be intact. */
        record TooFewIntact(SortedSet<Long> recovering, SortedSet<Long> absent, int needed) implements Verdict {}

        /** This server is ahead. Step down, so that the next election can pick it. */
        record Outranked(long server) implements Verdict {}

        /** Go on. If {@code withLoss}, only by an operator's consent, and every session must then expire. */
        record Establish(boolean withLoss) implements Verdict {}
    }

    private final long self;
    private final Position own;
    private final Quorum quorum;
    private final Sizes sizes;
    private final Map<Long, Answer> answers = new TreeMap<>();

    /**
     * @param quorum both configurations, if the log holds a reconfig that is not known to be committed
     * @param sizes for a plain majority; during a reconfig each configuration has its usual ones
     */
    public EpochRule(long self, Answer own, Quorum quorum, Sizes sizes) {
        this.self = self;
        this.own = own.position();
        this.quorum = quorum;
        this.sizes = sizes;
        answers.put(self, own);
    }

    public void answer(long server, Answer answer) {
        if (server != self && quorum.voters().contains(server)) {
            answers.put(server, answer);
        }
    }

    public Verdict verdict() {
        SortedSet<Long> recovering = new TreeSet<>();
        boolean consent = false;
        for (Map.Entry<Long, Answer> entry : answers.entrySet()) {
            Answer answer = entry.getValue();
            if (answer.position().compareTo(own) > 0) {
                return new Verdict.Outranked(entry.getKey());
            }
            if (answer.standing() == Standing.RECOVERING) {
                recovering.add(entry.getKey());
            }
            consent |= answer.acceptsLoss();
        }
        if (!quorum.reachedBy(answers.keySet())) {
            return new Verdict.TooFew();
        }
        int needed = intactLacking();
        if (needed <= 0 || consent) {
            return new Verdict.Establish(needed > 0);
        }
        return new Verdict.TooFewIntact(recovering, absent(), needed);
    }

    /** The reconfig may have been committed after all, and a fast quorum of the new voters may have gone on from it. */
    private int intactLacking() {
        int lacking = 0;
        for (Quorum configuration : quorum.configurations()) {
            if (configuration.isPlainMajority()) {
                Set<Long> voters = configuration.voters();
                int needed = (quorum.isPlainMajority() ? sizes : Sizes.of(voters.size())).intactNeeded();
                lacking = Math.max(lacking, needed - intactAmong(voters));
            }
        }
        return lacking;
    }

    private int intactAmong(Set<Long> voters) {
        int count = 0;
        for (long voter : voters) {
            Answer answer = answers.get(voter);
            if (answer != null && answer.standing() == Standing.INTACT) {
                count++;
            }
        }
        return count;
    }

    /** The voters that have not answered. */
    public SortedSet<Long> absent() {
        SortedSet<Long> absent = new TreeSet<>(quorum.voters());
        Set<Long> present = answers.keySet();
        absent.removeAll(present);
        return absent;
    }
}
