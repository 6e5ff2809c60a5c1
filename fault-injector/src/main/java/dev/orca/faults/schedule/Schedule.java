package dev.orca.faults.schedule;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A walk over sets of live servers. All servers run before the first step, and are started again after the last. */
public record Schedule(int servers, List<Step> steps) {
    public static List<Integer> everyone(int servers) {
        return IntStream.rangeClosed(1, servers).boxed().toList();
    }

    /** The faults and crashes that really occur. */
    public Set<FaultKind> kinds() {
        Set<FaultKind> kinds = EnumSet.noneOf(FaultKind.class);
        List<Integer> before = everyone(servers);
        for (Step step : steps) {
            if (!step.live().containsAll(before)) {
                kinds.add(step.crash().kind());
            }
            step.faults().forEach(fault -> kinds.add(fault.kind()));
            before = step.live();
        }
        return kinds;
    }

    /** The form that {@link ScheduleParser} reads. */
    public String text() {
        return steps.stream().map(Step::text).collect(Collectors.joining(" "));
    }
}
