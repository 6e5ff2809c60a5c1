package dev.orca.faults.simulation;

import java.util.Locale;

/** How bugs, invariants and marks are spelled on the command line and in its output. */
final class Names {
    private Names() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
