package dev.orca.tree;

/**
 * What a watch on this path hears of.
 *
 * @param acl the znode's at that moment, which a watcher must be able to read under
 */
public record Change(Kind kind, String path, Acl acl) {
    public enum Kind {
        CREATED,
        /** Fires the watches on the data and those on the children, but once for each watcher. */
        DELETED,
        DATA_CHANGED,
        CHILDREN_CHANGED
    }
}
