package dev.orca.server.tree;

import dev.orca.tree.Node;
import java.util.Objects;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * A stat that carries its znode's value, unread, through ZooKeeper's code to the connection. That code passes a stat on
 * as it is, and copies a value. Given one of these, {@link Reads#value} returns null.
 */
public final class StatWithValue extends Stat {
    private @Nullable LiveTree tree;
    private @Nullable Node node;

    public StatWithValue() {}

    void carry(LiveTree from, Node found) {
        tree = from;
        node = found;
    }

    /** False once the value is taken, and if the tree is not Orca's. */
    public boolean hasValue() {
        return node != null;
    }

    /** The array that this keeps alive, if the value has one of its own. It is not verified. */
    public byte @Nullable [] heldArray() {
        return node == null ? null : node.unverifiedArray();
    }

    /** Verifies the value and lets go of it, since a cache may keep the stat. The caller must not change the array. */
    public byte @Nullable [] takeValue() {
        Node found = Objects.requireNonNull(node);
        node = null;
        return Objects.requireNonNull(tree).checked(found::value);
    }
}
