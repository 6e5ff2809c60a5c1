/** What a server knows at start about what it may have lost. Internal to Orca. */
@NullMarked
package dev.orca.server.recovery;

import org.jspecify.annotations.NullMarked;
