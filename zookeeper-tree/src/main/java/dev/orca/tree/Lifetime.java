package dev.orca.tree;

/** What ends a znode, besides a client's delete. */
public enum Lifetime {
    PERSISTENT,
    EPHEMERAL,
    CONTAINER,
    TTL
}
