package dev.orca.server.follow;

import dev.orca.cad.Mode;

/** What a learner has agreed with its leader. */
record Synced(long epochStart, boolean orcaLeader, Mode leaderMode, boolean observer) {}
