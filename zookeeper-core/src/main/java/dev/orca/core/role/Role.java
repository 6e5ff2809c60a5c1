package dev.orca.core.role;

import dev.orca.core.Write;
import dev.orca.core.lane.Lane;
import java.io.IOException;
import java.util.Optional;

/** One server's time as a leader, a follower or an observer. Each method is an event, and an exception ends the role. */
public interface Role extends Lane.Upstream {
    /** How often a role looks at the time while a flush or a commit may depend on it. */
    int TICKS_PER_HEARTBEAT = 5;

    /** Draws the conclusions from all events so far, and sends what is due. */
    void burst() throws IOException;

    /** A write that no client waits for. */
    void submitOwn(Write write);

    void resume(Resumption resumption);

    /** The role must be serving. */
    void claim(Claim claim);

    /** Runs the action once the zxid is durable and on this server's disk. The role must be serving. */
    void whenDurableHere(long zxid, Runnable action);

    /** Gives up the lease, and the lead if it has that. The role ends once the others have heard of it. */
    void leave();

    /** Empty until the role serves. */
    Optional<Condition> condition();
}
