package dev.orca.tree;

/** Part of the tree has changed in memory. Versions share their parts, so the server must load another tree. */
public final class DamagedTreeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DamagedTreeException(String part) {
        super("the tree is damaged in memory: " + part + " failed its check");
    }

    public DamagedTreeException(String part, Throwable cause) {
        this(part);
        initCause(cause);
    }
}
