/** Followers and observers: sync with a leader, then log and apply its stream. Internal to Orca. */
@NullMarked
package dev.orca.server.follow;

import org.jspecify.annotations.NullMarked;
