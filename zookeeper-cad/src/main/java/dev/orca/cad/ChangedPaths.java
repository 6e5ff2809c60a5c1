package dev.orca.cad;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which paths have changed above the durable index. A node's own {@code Stat} cannot say so: a deleted node has none,
 * and an ACL change leaves no zxid in it.
 */
public final class ChangedPaths {
    /** Past this many paths the table forgets the detail, and every read waits for all that it held. */
    private static final int LIMIT = 1 << 20;

    private record Change(long zxid, List<String> paths) {}

    private final Map<String, Long> newestByPath = new HashMap<>();
    private final ArrayDeque<Change> inOrder = new ArrayDeque<>();
    private int size;
    /** Anything may have changed up to here. */
    private long floor;

    private long newest;

    /** @param unknownThrough the zxid of the state that the server starts from */
    public ChangedPaths(long unknownThrough) {
        floor = unknownThrough;
        newest = unknownThrough;
    }

    public void add(long zxid, Footprint touched) {
        if (zxid <= newest) {
            throw new IllegalArgumentException("change %x does not follow %x".formatted(zxid, newest));
        }
        newest = zxid;
        if (touched instanceof Footprint.Nodes nodes && size + nodes.paths().size() <= LIMIT) {
            if (!nodes.paths().isEmpty()) {
                Long boxed = zxid;
                for (String path : nodes.paths()) {
                    newestByPath.put(path, boxed);
                }
                inOrder.add(new Change(zxid, nodes.paths()));
                size += nodes.paths().size();
            }
        } else {
            floor = zxid;
            forgetThrough(zxid);
        }
    }

    public void forgetThrough(long zxid) {
        for (Change change = inOrder.peek(); change != null && change.zxid() <= zxid; change = inOrder.peek()) {
            Long boxed = inOrder.remove().zxid();
            for (String path : change.paths()) {
                newestByPath.remove(path, boxed);
            }
            size -= change.paths().size();
        }
    }

    /** A zxid at or above the newest change to the footprint, unless that change has been forgotten. */
    public long newest(Footprint footprint) {
        if (!(footprint instanceof Footprint.Nodes nodes)) {
            return newest;
        }
        long result = 0;
        for (String path : nodes.paths()) {
            Long changed = newestByPath.get(path);
            result = Math.max(result, changed == null ? floor : Math.max(floor, changed));
        }
        return result;
    }
}
