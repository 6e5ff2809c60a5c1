package dev.orca.query;

/** A query or a declaration that means nothing. The message names the part at fault. */
public final class BadQueryException extends Exception {
    private static final long serialVersionUID = 1;
    private static final int QUOTED_CHARS = 100;

    BadQueryException(String problem) {
        super(problem, null, false, false);
    }

    static String quoted(String text) {
        return "'" + (text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text) + "'";
    }
}
