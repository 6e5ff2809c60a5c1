package dev.orca.cad;

/**
 * Asks the leader to say when the asker has been sent all that is committed. Tickets count up from one.
 *
 * @param barrier for {@code sync}: also wait for a quorum to confirm the leader, and for all proposed to be durable. A
 *     leader without a lease treats every question so.
 */
public record Question(long ticket, boolean barrier) {
    public static final Question NONE = new Question(0, false);
}
