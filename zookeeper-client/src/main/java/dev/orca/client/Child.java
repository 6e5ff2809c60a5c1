package dev.orca.client;

import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** One result of a {@link Query}. */
public final class Child {
    private final String name;
    private final byte @Nullable [] data;
    private final @Nullable Stat stat;

    Child(String name, byte @Nullable [] data, @Nullable Stat stat) {
        this.name = name;
        this.data = data;
        this.stat = stat;
    }

    public String name() {
        return name;
    }

    /** Null without {@link Query#withData}, and for a znode whose value is null. */
    public byte @Nullable [] data() {
        return data;
    }

    /** Null without {@link Query#withStat}. */
    public @Nullable Stat stat() {
        return stat;
    }

    @Override
    public String toString() {
        return name;
    }
}
