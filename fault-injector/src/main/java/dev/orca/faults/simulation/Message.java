package dev.orca.faults.simulation;

import dev.orca.cad.Mode;
import dev.orca.cad.Report;
import dev.orca.cad.Roster;
import dev.orca.cad.Status;
import dev.orca.saucr.EpochRule;
import org.jspecify.annotations.Nullable;

/** What passes over a {@link Link}. The first five are the handshake, in order. */
sealed interface Message {
    record Hello(long acceptedEpoch) implements Message {}

    record NewEpoch(long epoch) implements Message {}

    /** Only a {@code first} promise of an epoch counts, or two candidates could both win it. */
    record Promise(EpochRule.Answer answer, boolean first, Mode mode, Roster roster, long roleEndedNanos)
            implements Message {}

    record Sync(Entry through) implements Message {}

    record Synced() implements Message {}

    /** All proposals up to an entry, and then the status if there is one. */
    record Burst(Entry through, @Nullable Status status, Roster roster) implements Message {
        @Override
        public String toString() {
            return "proposals through " + through + (status == null ? "" : ", " + status);
        }
    }

    record Reported(Report report) implements Message {}

    record Forward(Request write) implements Message {}

    record Resigned() implements Message {}

    record Closed() implements Message {}
}
