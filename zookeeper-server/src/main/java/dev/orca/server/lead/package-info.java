/** The leader: establishes an epoch, syncs learners, proposes and commits. Internal to Orca. */
@NullMarked
package dev.orca.server.lead;

import org.jspecify.annotations.NullMarked;
