package dev.orca.bench.result;

import java.util.List;

/** All that one {@code orca bench scale} measured. {@code format} is the version of the JSON form. */
public record ScaleFindings(int format, Machine machine, List<String> setup, List<ScaleRun> runs) {
    public static final int FORMAT = 1;
}
