package dev.orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import dev.orca.faults.history.Story;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds the fast checker to the definition: a search of every order. */
class VersionedRegisterTest {
    private static final int HISTORIES = 30_000;

    @Test
    void agreesWithASearchOfEveryOrder() {
        int linearizable = 0;
        for (int seed = 0; seed < HISTORIES; seed++) {
            List<Operation> operations = nearlyRight(new Random(seed));
            boolean expected = search(operations, 0, 0);
            assertThat(VersionedRegister.firstViolation(operations).isEmpty())
                    .as("seed %d: %s", seed, operations)
                    .isEqualTo(expected);
            linearizable += expected ? 1 : 0;
        }
        assertThat(linearizable).isBetween(HISTORIES / 5, HISTORIES * 4 / 5);
    }

    /** A true run, in which some answers are lost, some are off by one, and the times are blurred. */
    private static List<Operation> nearlyRight(Random random) {
        Story story = new Story("linearizable");
        long value = 0;
        int version = 0;
        for (int step = 1; step <= 7; step++) {
            int slip = random.nextInt(25) == 0 ? 1 : 0;
            int choice = random.nextInt(6);
            Story.Draft draft;
            if (choice < 2) {
                draft = story.read(value, version + slip, 0);
            } else if (choice == 2) {
                // Clients name only versions that they saw, and everyone knows version 0.
                draft = story.cas(0, step, 0).ends(Outcome.REJECTED);
            } else {
                draft = choice == 3 ? story.cas(version + slip, step, 0) : story.write(step, version + 1 + slip, 0);
                boolean unknown = random.nextInt(3) == 0;
                if (unknown) {
                    draft.ends(Outcome.UNKNOWN);
                }
                if (!unknown || random.nextBoolean()) {
                    value = step;
                    version++;
                }
            }
            int start = 10 * step + random.nextInt(30);
            draft.during(start, start + random.nextInt(25));
        }
        return story.history().operations();
    }

    private static boolean search(List<Operation> left, long value, int version) {
        if (left.stream().allMatch(op -> op.outcome() == Outcome.UNKNOWN)) {
            return true;
        }
        for (Operation next : left) {
            if (left.stream().anyMatch(op -> op.outcome() != Outcome.UNKNOWN && op.endMicros() < next.startMicros())) {
                continue;
            }
            List<Operation> rest = new ArrayList<>(left);
            rest.remove(next);
            boolean fits;
            if (next.kind() == Kind.READ) {
                fits = next.value() == value && next.version() == version && search(rest, value, version);
            } else if (next.outcome() == Outcome.REJECTED) {
                fits = next.expected() != version && search(rest, value, version);
            } else {
                fits = (next.kind() == Kind.WRITE || next.expected() == version)
                        && (!next.ok() || next.version() == version + 1)
                        && search(rest, next.value(), version + 1);
            }
            if (fits) {
                return true;
            }
        }
        return false;
    }
}
