package dev.orca.faults.simulation;

/** A rule that the simulated servers break on purpose, to show that the invariants notice. */
enum Bug {
    NONE,
    /** A bare majority in memory commits a SAUCR write. */
    MAJORITY_IS_FAST,
    /** A new leader settles for one intact server fewer. */
    ONE_INTACT_FEWER,
    /** During a reconfig, a new leader needs no intact servers. */
    NO_INTACT_IN_RECONFIG,
    /** The marker never reaches the disk. */
    NO_MARKER,
    /** A server acknowledges from memory while its marker is still being written. */
    VOUCH_BEFORE_MARKER,
    /** A killed server clears its marker without forcing its log. */
    NO_FORCE_AT_START,
    /** A recovering server counts as intact as soon as it has found a leader. */
    INTACT_BEFORE_SYNC,
    /** A candidate goes on although a voter is ahead of it. */
    OUTRANKED_LEADS,
    /** The leader keeps the acknowledgements of a server that reconnects. */
    KEEP_OLD_ACKS,
    /** A reconfig needs only the old voters. */
    OLD_VOTERS_DECIDE,
    /** The leader uses its write rule whatever the other voters run. */
    IGNORE_ROSTER,
    /** A lease counts from the arrival of its grant. */
    LEASE_FROM_ARRIVAL,
    /** A grant runs its full length, even past the leader's own lease. */
    GRANT_OUTLASTS_LEADER,
    /** The leader grants all that its own lease allows, and waits only as for a short grant. */
    LONG_GRANT_SHORT_WAIT,
    /** A leader without a lease answers its reads before a quorum has confirmed it. */
    ANSWER_UNCONFIRMED,
    /** The leader stops waiting for a member whose socket has closed. */
    CLOSED_SOCKET_ENDS_LEASE,
    /** Removal takes no longer than a lease. */
    NO_CLOCK_MARGIN,
    /** A new leader does not wait for old leases. */
    NO_QUIET_PERIOD,
    /** It counts that wait from when it left its own role, although its followers answered an old leader for longer. */
    QUIET_FROM_OWN_ROLE,
    /** A reply leaves before what it shows is durable. */
    NO_HOLD,
    /** A read under a lease does not wait for conflicting proposals. */
    IGNORE_PROPOSALS,
    /** A read without a lease shares a question that was sent before it arrived. */
    SHARE_SENT_QUESTION,
    /** A new leader proposes nothing until a client writes. */
    NO_OPENING_PROPOSAL,
    /** A follower keeps a finished flush to itself until the next heartbeat. */
    SILENT_FLUSH
}
