package dev.orca.ensemble;

/** What a server says that it is doing. */
public enum Role {
    LEADER,
    FOLLOWER,
    OBSERVER,
    /** A witness that is in step with a leader. It serves no clients. */
    WITNESS,
    /** Cut off from a quorum, and in ZooKeeper's read-only mode. */
    READ_ONLY,
    /** It answers, but serves no clients. */
    LOOKING,
    /** It is down, paused, still starting or too slow to answer. */
    UNREACHABLE;

    /** Whether it serves clients as part of a quorum. */
    public boolean isServing() {
        return this == LEADER || this == FOLLOWER || this == OBSERVER;
    }

    /** Whether it is in step with a leader, or is one. */
    public boolean isReady() {
        return isServing() || this == WITNESS;
    }

    static Role fromSrvr(String answer) {
        String mode = answer.lines()
                .filter(line -> line.startsWith("Mode: "))
                .findFirst()
                .orElse("");
        return switch (mode.replace("Mode: ", "")) {
            case "leader", "standalone" -> LEADER;
            case "follower" -> FOLLOWER;
            case "observer" -> OBSERVER;
            case "witness" -> WITNESS;
            case "read-only" -> READ_ONLY;
            default -> LOOKING;
        };
    }
}
