package dev.orca.server.tree;

import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import org.apache.zookeeper.data.Stat;

/** The names of a znode's children in one version. Two with the same path and stat have the same names. */
public final class Listing extends LazyList<String> {
    private final String path;
    private final Node parent;

    Listing(LiveTree tree, Tree version, String path, Node parent) {
        super(tree, parent.childCount(), () -> version.eachChildName(path));
        this.path = path;
        this.parent = parent;
    }

    public String path() {
        return path;
    }

    public Stat stat() {
        return Jute.stat(parent.stat());
    }

    /** The lengths of the names, added up. */
    public long nameChars() {
        return parent.childNameChars();
    }
}
