package dev.orca.core.role;

import java.util.Optional;

/** A connection that asks to continue a session. */
public interface Resumption {
    int lane();

    long session();

    int timeoutMillis();

    /** The last zxid that its client saw. */
    long presentedZxid();

    /** Present for a session that only this server knows: whether it still lives. */
    Optional<Boolean> localVerdict();

    boolean isClosed();

    /** Keeps the session alive while its client waits. */
    void renew();

    /** Called on its lane. */
    void answer(boolean valid);

    /** Called on its lane: refuses it, and closes the session. */
    void expire();
}
