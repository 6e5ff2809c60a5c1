package dev.orca.core.role;

import dev.orca.core.Write;
import dev.orca.core.lane.Lane;

/** A role with a tree, and so with clients. */
public interface ServingRole extends Role, Lane.Upstream {
    /** A write that no client waits for. */
    void submitOwn(Write write);

    void resume(Resumption resumption);

    /** The role must be serving. */
    void claim(Claim claim);

    /** Runs the action once the zxid is durable and on this server's disk. The role must be serving. */
    void whenDurableHere(long zxid, Runnable action);
}
