package dev.orca.core.repair;

import dev.orca.cad.Lineage;
import dev.orca.core.Configurations;
import dev.orca.core.Zxids;
import dev.orca.saucr.EpochRule.Position;
import java.util.List;

/**
 * How a data voter takes over what a witness holds beyond its own log.
 *
 * <p>The steps are those of a sync, in its order: cut what the witness's leader dropped, store its configuration, append
 * and force, and last take its epoch. A power cut between any two leaves a state that a sync can leave too, so they need no
 * plan that makes them one.
 */
public final class Borrowing {
    /** What to do with one piece of a loan. */
    public sealed interface Step {}

    /** The witness is not ahead any more. */
    public record Finish() implements Step {}

    public record Refuse(String reason) implements Step {}

    /** Keep only what is at or below this zxid, and ask again. */
    public record Cut(long zxid) implements Step {}

    /**
     * Append the records, and ask again.
     *
     * @param takesConfiguration first store the witness's as proposed. Its leader may have committed it
     * @param epoch the current one once they are on disk
     */
    public record Append(boolean takesConfiguration, long epoch) implements Step {}

    private Borrowing() {}

    public static Step next(Position own, Lineage lineage, Configurations known, Message.Loan loan) {
        Position theirs = loan.position();
        if (!theirs.isAheadOf(own)) {
            return new Finish();
        }
        if (!lineage.within(loan.lineage()).sharesZxids()) {
            return new Refuse("it has another history");
        }
        if (loan.configurationVersion() > known.current().version()) {
            return new Refuse("it has a later configuration");
        }
        if (own.reach() < loan.base()) {
            return new Refuse("this server lacks its base, " + Zxids.hex(loan.base()));
        }
        // Every later leader has all that came before the start of an epoch.
        if (loan.from() < own.zxid() && Zxids.counter(own.zxid()) != 0) {
            return loan.from() < lineage.durable()
                    ? new Refuse("it lacks " + Zxids.hex(lineage.durable()) + ", which is durable")
                    : new Cut(loan.from());
        }
        List<LoggedTxn> records = loan.records();
        long end = records.isEmpty()
                ? loan.from()
                : records.get(records.size() - 1).zxid();
        if (records.isEmpty() && (end < theirs.zxid() || theirs.currentEpoch() <= own.currentEpoch())) {
            return new Refuse("it cannot read what follows " + Zxids.hex(end));
        }
        long reached = end >= theirs.zxid() ? theirs.currentEpoch() : 0;
        boolean newer = loan.proposedVersion() > known.proposed().version()
                || (theirs.currentEpoch() > own.currentEpoch()
                        && loan.proposedVersion() >= known.current().version());
        return new Append(newer, Math.max(own.currentEpoch(), Math.max(Zxids.epoch(end), reached)));
    }
}
