package dev.orca.simulator.story;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** How constants are spelled in a story, on the command line and in its output. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static <T extends Enum<T>> T parse(Class<T> kind, String name) {
        for (T constant : kind.getEnumConstants()) {
            if (of(constant).equals(name)) {
                return constant;
            }
        }
        throw new IllegalArgumentException("'" + name + "' is none of " + String.join(", ", all(kind)));
    }

    public static List<String> all(Class<? extends Enum<?>> kind) {
        return Stream.of(kind.getEnumConstants()).map(Names::of).toList();
    }
}
