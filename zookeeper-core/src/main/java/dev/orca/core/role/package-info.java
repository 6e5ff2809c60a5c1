/** What leading and following share: the journal, the way of a proposal to the tree, and resumed sessions. Internal to Orca. */
@NullMarked
package dev.orca.core.role;

import org.jspecify.annotations.NullMarked;
