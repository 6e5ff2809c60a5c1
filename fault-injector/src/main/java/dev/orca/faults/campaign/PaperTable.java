package dev.orca.faults.campaign;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import dev.orca.faults.Names;
import dev.orca.faults.Target;
import dev.orca.faults.check.Check;
import dev.orca.faults.check.Tally;
import dev.orca.faults.check.Verdict;
import dev.orca.faults.schedule.FaultKind;
import dev.orca.faults.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The fault experiments of the CAD and SAUCR papers. Rows of one table with one size run the same walks. */
public enum PaperTable {
    READS("Reads going back", "mode | sequences | with a read going back | reads | reads that went back"),
    DURABILITY("Lost writes", "servers | power cuts | mode | sequences | cut in fast mode | lost data | unavailable"),
    APPLICATIONS("Applications", "application | mode | sequences | reads | inconsistent reads");

    /** One campaign. */
    public record Row(
            Target target, int servers, int gapMillis, Set<FaultKind> faults, Workload workload, Set<Check> checks) {
        public String folderName() {
            return String.join("-", Names.of(workload), target.name(), servers + "servers", "gap" + gapMillis);
        }
    }

    /** The longest delay that is drawn. Holding a fault for longer only repeats the same reads. */
    public static final int HOLD_MILLIS = 300;

    private static final int GAP_MILLIS = 50;

    private final String title;
    private final String columns;

    PaperTable(String title, String columns) {
        this.title = title;
        this.columns = columns + " | inconclusive";
    }

    public List<Row> rows() {
        return switch (this) {
            case READS -> readRows();
            case DURABILITY -> durabilityRows();
            case APPLICATIONS -> applicationRows();
        };
    }

    private static List<Row> readRows() {
        Set<FaultKind> faults = Set.of(FaultKind.POWER_CUT, FaultKind.DELAY);
        return List.of(
                        Target.NO_SYNC,
                        Target.of(new Mode(WriteRule.LEADER, ReadRule.LOCAL)),
                        Target.ZOOKEEPER,
                        Target.STRONG,
                        Target.of(Mode.CAD),
                        Target.of(Mode.CAD_ASYNC))
                .stream()
                .map(target -> new Row(target, 5, GAP_MILLIS, faults, Workload.REGISTERS, Set.of(Check.MONOTONIC)))
                .toList();
    }

    private static List<Row> durabilityRows() {
        List<Row> rows = new ArrayList<>();
        Set<Check> checks = Set.of(Check.DURABILITY, Check.AVAILABILITY);
        Set<FaultKind> faults = Set.of(FaultKind.POWER_CUT);
        Target saucr = Target.of(Mode.SAUCR);
        for (int servers : List.of(5, 7)) {
            for (Target target : List.of(Target.NO_SYNC, Target.ZOOKEEPER, saucr)) {
                rows.add(new Row(target, servers, GAP_MILLIS, faults, Workload.SET, checks));
            }
            // The gap matters only to SAUCR, which needs it to reach its disks.
            rows.add(new Row(saucr, servers, 0, faults, Workload.SET, checks));
        }
        return rows;
    }

    private static List<Row> applicationRows() {
        List<Row> rows = new ArrayList<>();
        for (Workload application : List.of(Workload.LOCATION, Workload.TIMELINE)) {
            for (Target target : List.of(Target.NO_SYNC, Target.of(Mode.CAD))) {
                rows.add(new Row(target, 5, GAP_MILLIS, Set.of(FaultKind.DELAY), application, Set.of(Check.MONOTONIC)));
            }
        }
        return rows;
    }

    public String markdownHead() {
        long count = columns.chars().filter(letter -> letter == '|').count() + 1;
        return "### " + title + "\n\n| " + columns + " |\n|" + "---|".repeat((int) count);
    }

    public String markdownRow(Row row, Tally tally) {
        String mode = "`" + row.target().name() + "`";
        int sequences = tally.results().size();
        long reads = tally.examined(Check.MONOTONIC);
        String stale = share(tally.violations(Check.MONOTONIC), reads);
        List<Object> cells = switch (this) {
            case READS -> List.of(mode, sequences, tally.sequences(Check.MONOTONIC, Verdict.VIOLATION), reads, stale);
            case DURABILITY ->
                List.of(
                        row.servers(),
                        row.gapMillis() == 0 ? "at once" : row.gapMillis() + " ms apart",
                        mode,
                        sequences,
                        row.target().upstream() ? "" : tally.cutInFastMode(),
                        tally.sequences(Check.DURABILITY, Verdict.VIOLATION),
                        sequences - tally.sequences(Check.AVAILABILITY, Verdict.PASS));
            case APPLICATIONS -> List.of(Names.of(row.workload()), mode, sequences, reads, stale);
        };
        long inconclusive = tally.results().stream()
                .filter(result -> result.verdict() == Verdict.INCONCLUSIVE)
                .count();
        return "| " + String.join(" | ", cells.stream().map(String::valueOf).toList()) + " | " + inconclusive + " |";
    }

    private static String share(long part, long whole) {
        return part == 0 ? "0" : String.format(Locale.ROOT, "%d (%.1f%%)", part, 100.0 * part / whole);
    }
}
