package dev.orca.server.follow;

/** What a learner has agreed with its leader. */
record Synced(long epochStart, boolean orcaLeader, boolean observer) {}
