package dev.orca.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the reply to a transaction, or to a part of a multi, says.
 *
 * @param error a code of ZooKeeper's. For a multi it is the first of its parts' that is not {@link #OK}.
 * @param stat of the znode just after it was created or set
 * @param parts empty but for a multi
 */
public record Outcome(
        int error, @Nullable String path, @Nullable Stat stat, List<Outcome> parts) {
    public static final int OK = 0;
    public static final int RUNTIME_INCONSISTENCY = -2;
    public static final int BAD_ARGUMENTS = -8;
    public static final int NO_NODE = -101;
    public static final int NODE_EXISTS = -110;

    static Outcome of(int error, @Nullable String path) {
        return new Outcome(error, path, null, List.of());
    }
}
