package dev.orca.cli;

/** Ends a command with its message and exit code 1. Bad usage is an {@link IllegalArgumentException}. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String line) {
        super(line);
    }
}
