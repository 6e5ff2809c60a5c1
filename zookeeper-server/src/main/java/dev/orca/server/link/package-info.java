/** Connections between a leader and its learners, and the packets on them. Internal to Orca. */
@NullMarked
package dev.orca.server.link;

import org.jspecify.annotations.NullMarked;
