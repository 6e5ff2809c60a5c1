/** What a leader and its learners say to each other, and how Orca's part of that is encoded. Internal to Orca. */
@NullMarked
package dev.orca.core.wire;

import org.jspecify.annotations.NullMarked;
