package dev.orca.server.tree;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.DataTree;
import org.jspecify.annotations.Nullable;

/** The tree's digests after the last transaction, and at the zxids at which ZooKeeper keeps its own. */
public final class DigestLog {
    public record Point(long zxid, long zooKeeper, long orca) {}

    /** Guarded by this object's monitor. */
    private final Deque<Point> regular = new ArrayDeque<>();

    private volatile @Nullable Point last;

    public void note(Point point) {
        last = point;
        if (point.zxid() % DataTree.DIGEST_LOG_INTERVAL == 0) {
            synchronized (this) {
                regular.add(point);
                if (regular.size() > DataTree.DIGEST_LOG_LIMIT) {
                    regular.remove();
                }
            }
        }
    }

    public Optional<Point> last() {
        return Optional.ofNullable(last);
    }

    public synchronized List<Point> regular() {
        return new ArrayList<>(regular);
    }
}
