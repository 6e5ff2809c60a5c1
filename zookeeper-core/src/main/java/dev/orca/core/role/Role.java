package dev.orca.core.role;

import java.io.IOException;
import java.util.Optional;

/** One server's time as a leader, a follower, an observer or a witness. Each method is an event, and an exception ends the role. */
public interface Role {
    /** How often a role looks at the time while a flush or a commit may depend on it. */
    int TICKS_PER_HEARTBEAT = 5;

    /** Draws the conclusions from all events so far, and sends what is due. */
    void burst() throws IOException;

    /** Gives up the lease, and the lead if it has that. The role ends once the others have heard of it. */
    void leave();

    /** Empty until the role serves. */
    Optional<Condition> condition();
}
