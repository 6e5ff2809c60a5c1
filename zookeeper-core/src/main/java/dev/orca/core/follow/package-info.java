/** Followers and observers: join a leader, then log and apply its stream. Internal to Orca. */
@NullMarked
package dev.orca.core.follow;

import org.jspecify.annotations.NullMarked;
