package dev.orca.faults;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** How enum constants are spelled on the command line and in files: {@code SLOW_DISK} is {@code slow-disk}. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String join(Collection<? extends Enum<?>> constants, String separator) {
        return constants.stream().map(Names::of).collect(Collectors.joining(separator));
    }

    /** Finds the constant, or refuses with a line that calls it a {@code what} and lists the choices. */
    public static <E extends Enum<E>> E parse(Class<E> type, String what, String name) {
        for (E constant : type.getEnumConstants()) {
            if (of(constant).equalsIgnoreCase(name.strip())) {
                return constant;
            }
        }
        throw new BadInputException("unknown " + what + " '" + name + "'; choose from "
                + join(Arrays.asList(type.getEnumConstants()), ", "));
    }
}
