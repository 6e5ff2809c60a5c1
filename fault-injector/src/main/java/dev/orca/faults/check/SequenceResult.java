package dev.orca.faults.check;

import dev.orca.faults.Names;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the checkers made of one sequence.
 *
 * @param cutInFastMode whether a power cut met SAUCR in fast mode; in slow mode it has nothing to lose
 * @param borrowed whether a server took records from a witness
 * @param witnessWaited whether a majority did not serve since its witness waited for more data voters
 */
public record SequenceResult(
        int number, Map<Check, Finding> findings, boolean cutInFastMode, boolean borrowed, boolean witnessWaited) {
    public SequenceResult(int number, Map<Check, Finding> findings) {
        this(number, findings, false, false, false);
    }

    public static SequenceResult judge(int number, History history, Set<Check> checks) {
        Map<Check, Finding> findings = new EnumMap<>(Check.class);
        checks.forEach(check -> findings.put(check, check.judge(history)));
        return new SequenceResult(
                number,
                findings,
                wasCutInFastMode(history),
                !history.events(Event.Type.BORROW).isEmpty(),
                history.events().stream().anyMatch(Event::awaitsDataQuorum));
    }

    private static boolean wasCutInFastMode(History history) {
        boolean fast = false;
        for (Event event : history.events()) {
            if (event.type() == Event.Type.MODE) {
                fast = event.text().endsWith(" fast");
            } else if (fast && event.type() == Event.Type.POWER_CUT) {
                return true;
            }
        }
        return false;
    }

    public Verdict verdict() {
        return findings.values().stream().map(Finding::verdict).reduce(Verdict.PASS, Verdict::worse);
    }

    /** One line for each check that was neither passed nor excused, fit for a terminal. */
    public List<String> explanation() {
        return findings.entrySet().stream()
                .filter(entry -> !entry.getValue().verdict().acceptable())
                .map(entry -> Names.of(entry.getKey()) + ": " + entry.getValue().note()
                        + entry.getValue().examples().stream()
                                .findFirst()
                                .map(example -> "; first: " + example.summary())
                                .orElse(""))
                .map(line -> line.replaceAll("\\p{Cntrl}", " "))
                .toList();
    }

    /** The verdict, with the checks that led to it unless it is a pass. */
    public String headline() {
        Verdict verdict = verdict();
        String causes = findings.entrySet().stream()
                .filter(entry -> entry.getValue().verdict() == verdict)
                .map(entry -> Names.of(entry.getKey()))
                .collect(Collectors.joining(", "));
        return Names.of(verdict) + (verdict == Verdict.PASS ? "" : " (" + causes + ")");
    }
}
