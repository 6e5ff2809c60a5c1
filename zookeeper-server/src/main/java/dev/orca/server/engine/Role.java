package dev.orca.server.engine;

import dev.orca.cad.Mode;
import java.util.Map;
import org.apache.zookeeper.server.Request;

/** What leading and following do differently. */
public interface Role {
    /** How long a server that stops waits for its farewell to be taken. */
    long FAREWELL_MILLIS = 200;

    /** How often a role looks at the time while a flush or a commit may depend on it. */
    int TICKS_PER_HEARTBEAT = 5;

    Term term();

    /**
     * Sends a write on its way to being proposed. Called under the engine's lock.
     *
     * @param cxid what a learner asks the leader to put into the transaction in place of the client's xid
     */
    void forward(Request write, int cxid);

    /** The mode in force. Called under the engine's lock. */
    Mode mode();

    /** Adds the metrics that only this role has. Called under the engine's lock. */
    void describe(Map<String, Object> vitals);

    /** Gives up the lease before a clean stop, and waits briefly for the others to hear of it. */
    void sayFarewell() throws InterruptedException;

    /** Closes the connections to other servers, and then the term. Safe to call twice. */
    void close();
}
