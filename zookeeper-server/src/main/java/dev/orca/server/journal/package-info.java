/** The threads that write and force the log during a role, so that the core makes no file call. Internal to Orca. */
@NullMarked
package dev.orca.server.journal;

import org.jspecify.annotations.NullMarked;
