package dev.orca.core;

import dev.orca.core.wire.Packet;
import org.jspecify.annotations.Nullable;

/** A request for a transaction. */
public interface Write {
    long session();

    boolean opensSession();

    boolean closesSession();

    boolean reconfigures();

    /** Its connection has been closed for a newer one of its session, so it must not take effect. */
    boolean isAbandoned();

    /**
     * For the leader.
     *
     * @param tag goes into the transaction in place of the client's xid
     * @param moved asks the leader to fail it, since its session has moved on
     */
    Packet forwarded(int tag, boolean moved);

    /** It will fail as the write of a session that has moved. */
    void disown();

    /** On the leader: checks it against the tree and all that is proposed. Null if it asks for no transaction. */
    @Nullable
    Proposal prepare(long lastProposed);

    /** Whether its reply must wait until it is durable, under any write rule. Ask before it is applied. */
    boolean needsDurability(Proposal proposal);
}
