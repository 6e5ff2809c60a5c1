package dev.orca.faults;

import java.nio.file.Path;

/** The user's option or file is wrong. The message is one line that says where and why. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadInputException(String message) {
        super(message.replaceAll("\\p{Cntrl}", "?"));
    }

    public static BadInputException at(Path file, int line, String reason) {
        return new BadInputException(file + ", line " + line + ": " + reason);
    }
}
