package dev.orca.client;

/** When a write is acknowledged. The two differ only in the {@code cad} modes. */
public enum Durability {
    /** As the same call on the {@code ZooKeeper} handle. In a {@code cad} mode it can be lost until it is read. */
    PLAIN,

    /**
     * Once it is durable. The session needs read permission on {@code /}, or on its chroot: the write travels in a
     * {@code multi} with a check of that znode.
     */
    DURABLE
}
