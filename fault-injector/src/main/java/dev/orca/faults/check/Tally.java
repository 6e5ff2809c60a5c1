package dev.orca.faults.check;

import dev.orca.faults.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The results of a campaign, counted. */
public record Tally(List<SequenceResult> results) {
    public Verdict verdict() {
        return results.stream()
                .map(SequenceResult::verdict)
                .reduce(Verdict::worse)
                .orElse(Verdict.INCONCLUSIVE);
    }

    public List<Finding> findings(Check check) {
        return results.stream()
                .map(result -> result.findings().get(check))
                .filter(Objects::nonNull)
                .toList();
    }

    public long sequences(Check check, Verdict verdict) {
        return findings(check).stream()
                .filter(finding -> finding.verdict() == verdict)
                .count();
    }

    public long examined(Check check) {
        return findings(check).stream().mapToLong(Finding::examined).sum();
    }

    public long violations(Check check) {
        return findings(check).stream().mapToLong(Finding::violationCount).sum();
    }

    public long cutInFastMode() {
        return results.stream().filter(SequenceResult::cutInFastMode).count();
    }

    /** As in "10 sequences: 9 pass, 1 violation; 4 with a borrow from a witness". */
    public String summary() {
        String counts = Arrays.stream(Verdict.values())
                .filter(verdict -> sequences(verdict) > 0)
                .map(verdict -> sequences(verdict) + " " + Names.of(verdict))
                .collect(Collectors.joining(", "));
        return results.size()
                + (results.size() == 1 ? " sequence: " : " sequences: ")
                + counts
                + remark(SequenceResult::borrowed, "with a borrow from a witness")
                + remark(SequenceResult::witnessWaited, "in which a witness waited for data voters");
    }

    private String remark(Predicate<SequenceResult> applies, String words) {
        long count = results.stream().filter(applies).count();
        return count == 0 ? "" : "; " + count + " " + words;
    }

    private long sequences(Verdict verdict) {
        return results.stream().filter(result -> result.verdict() == verdict).count();
    }
}
