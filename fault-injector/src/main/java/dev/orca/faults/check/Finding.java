package dev.orca.faults.check;

import java.util.List;

/**
 * What one checker made of one history.
 *
 * @param examined how many operations it could judge
 * @param violationCount all violations, of which {@code examples} holds the first few
 */
public record Finding(Verdict verdict, int examined, int violationCount, List<Violation> examples, String note) {
    private static final int MAX_EXAMPLES = 3;

    /** A violation stands however short the history; a pass needs {@code needed} operations. */
    static Finding of(List<Violation> violations, int examined, int needed, String what) {
        if (!violations.isEmpty()) {
            List<Violation> examples = violations.stream().limit(MAX_EXAMPLES).toList();
            String note = violations.size() + " in " + examined + " " + what;
            return new Finding(Verdict.VIOLATION, examined, violations.size(), examples, note);
        }
        if (examined < needed) {
            return inconclusive("only " + examined + " " + what + ", and a pass needs " + needed);
        }
        return new Finding(Verdict.PASS, examined, 0, List.of(), examined + " " + what);
    }

    static Finding inconclusive(String why) {
        return new Finding(Verdict.INCONCLUSIVE, 0, 0, List.of(), why);
    }

    static Finding waited(String why) {
        return new Finding(Verdict.WAITED, 0, 0, List.of(), why);
    }

    Finding noting(String more) {
        return new Finding(verdict, examined, violationCount, examples, note + "; " + more);
    }
}
