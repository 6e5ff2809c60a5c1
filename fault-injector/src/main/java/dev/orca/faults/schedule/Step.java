package dev.orca.faults.schedule;

import java.util.List;
import java.util.stream.Collectors;

/**
 * One state of a schedule.
 *
 * @param live the servers that run, in rising order
 * @param crash how the servers that ran before, and now do not, go down
 * @param holdMillis the least time for which the step's faults last
 */
public record Step(List<Integer> live, Crash crash, List<Fault> faults, int holdMillis) {
    /** Longer than Orca's removal time, shorter than the time in which ZooKeeper drops a follower here. */
    static final int DEFAULT_HOLD_MILLIS = 800;

    static final int MAX_HOLD_MILLIS = 600_000;

    public static Step of(List<Integer> live) {
        return new Step(live, Crash.DEFAULT, List.of(), 0);
    }

    static int defaultHoldMillis(List<Fault> faults) {
        return faults.stream().allMatch(fault -> fault.kind().isReader()) ? 0 : DEFAULT_HOLD_MILLIS;
    }

    static String digits(List<Integer> servers) {
        return servers.isEmpty() ? "0" : servers.stream().map(String::valueOf).collect(Collectors.joining());
    }

    public String text() {
        StringBuilder text = new StringBuilder(digits(live));
        if (!crash.equals(Crash.DEFAULT)) {
            text.append('+').append(crash.text());
        }
        faults.forEach(fault -> text.append('+').append(fault.text()));
        if (holdMillis != defaultHoldMillis(faults)) {
            text.append("+hold:").append(holdMillis);
        }
        return text.toString();
    }
}
