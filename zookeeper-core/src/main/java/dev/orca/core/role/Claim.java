package dev.orca.core.role;

import java.util.List;
import java.util.function.Consumer;

/**
 * Asks that connections which were carried out of an earlier role may go on in this one.
 *
 * <p>Unlike a resumption, a claim takes no session from another server. The client may have left the connection half
 * open and resumed elsewhere, and what it had sent on the old one must then never run.
 *
 * @param epoch whose leader has said, in its last word on sessions, that these had not moved
 * @param zxid the newest that their clients can have seen
 * @param onAnswer an event, with the sessions whose connections may go on
 */
public record Claim(long epoch, long zxid, List<Long> sessions, Consumer<List<Long>> onAnswer) {
    /** A leader knows only of the moves in its own epoch, so none may lie between. */
    public boolean canBeJudgedIn(long laterEpoch) {
        return laterEpoch == epoch + 1;
    }

    public void refuse() {
        onAnswer.accept(List.of());
    }

    /** A role's durable index starts at zero, and a reply's header must not fall behind what its client has seen. */
    public void grant(List<Long> granted, Pipeline pipeline) {
        pipeline.whenDurableHere(zxid, () -> onAnswer.accept(granted));
    }
}
