package dev.orca.core.lead;

import dev.orca.core.Zxids;
import dev.orca.saucr.EpochRule.Position;
import java.util.Comparator;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The witnesses that are ahead of a would-be leader. It cannot step down for one as for a data voter, since a witness never
 * leads. Nor can it count one as it stands: the witness may hold the last copy of a commit.
 */
final class Lenders {
    private record Ahead(Position position, long base, boolean canLend) {}

    private final Position own;
    private final long patienceNanos;
    private final Map<Long, Ahead> ahead = new TreeMap<>();
    private long patientUntil;

    Lenders(Position own, long patienceNanos) {
        this.own = own;
        this.patienceNanos = patienceNanos;
    }

    /** @param sharesHistory equal zxids name the same transaction on both servers */
    void ahead(long witness, Position position, long base, boolean sharesHistory, long now) {
        patientUntil = patientUntil == 0 ? now + patienceNanos : patientUntil;
        ahead.put(witness, new Ahead(position, base, sharesHistory && own.reach() >= base));
    }

    void forget(long server) {
        ahead.remove(server);
    }

    boolean contains(long server) {
        return ahead.containsKey(server);
    }

    /** Until then a data voter may still come, and make a loan needless. */
    long patientUntil() {
        return patientUntil;
    }

    /** The furthest of these whose records continue this server's history. */
    OptionalLong best(Set<Long> voters) {
        return ahead.entrySet().stream()
                .filter(witness ->
                        voters.contains(witness.getKey()) && witness.getValue().canLend())
                .max(Comparator.comparing(witness -> witness.getValue().position()))
                .map(witness -> OptionalLong.of(witness.getKey()))
                .orElse(OptionalLong.empty());
    }

    /** Why one of these is of no use, if so. */
    @Nullable
    String outOfReach(Set<Long> voters) {
        return ahead.entrySet().stream()
                .filter(witness ->
                        voters.contains(witness.getKey()) && !witness.getValue().canLend())
                .map(
                        witness -> "Waiting for a data voter that has "
                                + Zxids.hex(witness.getValue().base()) + ". Witness " + witness.getKey()
                                + " holds only what follows it, and this server lacks it. If none is left, start enough data voters for a quorum, even empty, and run `orca recover --accept-loss`")
                .findFirst()
                .orElse(null);
    }
}
