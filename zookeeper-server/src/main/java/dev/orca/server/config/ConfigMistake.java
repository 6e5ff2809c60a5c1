package dev.orca.server.config;

/** A mistake in the configuration. The message is one complete line for the operator, so there is no stack trace. */
public final class ConfigMistake extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    ConfigMistake(String line) {
        super(printable(line));
    }

    /** Keeps text from a file from breaking the line or driving the terminal. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
