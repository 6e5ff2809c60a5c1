package dev.orca.faults.history;

import java.util.Objects;

/**
 * Something that the injector did or saw, as opposed to a client.
 *
 * @param server the server concerned, or 0 for the whole ensemble
 */
public record Event(Type type, long atMicros, int server, String text) {

    /** What happened. */
    public enum Type {
        /** A step of the schedule began; the text is the step. */
        STEP,
        START,
        STOP,
        KILL,
        POWER_CUT,
        /** The process ended by itself, with no fault to explain it. */
        EXIT,
        /** The server's files were spoiled; the text says how. */
        DAMAGE,
        FAULT_BEGIN,
        FAULT_END,
        /** The text is leader, follower, observer, witness or looking. */
        ROLE,
        /** The mode in force, as the leader reports it. */
        MODE,
        /** A healthy majority served nothing within the patience, and gave no reason. */
        STALL,
        /** A majority served nothing, and said that it waits for intact servers. */
        WAIT,
        /** The server counts transactions after which its whole tree was not the leader's. */
        DIGEST_MISMATCH,
        /** The server sent a reply whose xid was not that of the oldest unanswered request. */
        STRAY_REPLY,
        /** The server has logged, since the last step began, that it took records from a witness. */
        BORROW,
        /** At the read-back, this witness was in step with a leader. */
        WITNESS_SYNCED,
        /** All servers are started and all faults are healed. */
        HEALED,
        /** After healing, the ensemble said that it waits for an operator, and was told to accept the loss. */
        LOSS_ACCEPTED
    }

    /** What a witness says when its leader lacks the log to bring it up from the floor. */
    public static final String AWAITS_DATA_QUORUM = "waits until a quorum of data voters is up";

    public Event {
        Objects.requireNonNull(type, "an event needs a type");
        text = Objects.requireNonNullElse(text, "");
        if (atMicros < 0) {
            throw new IllegalArgumentException("an event must happen at 0 or later");
        }
    }

    public boolean awaitsDataQuorum() {
        return type == Type.WAIT && text.contains(AWAITS_DATA_QUORUM);
    }
}
