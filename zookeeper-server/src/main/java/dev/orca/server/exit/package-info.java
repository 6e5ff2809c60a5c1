/** Ends the process, with a code that says so, when the server cannot go on. Internal. */
@NullMarked
package dev.orca.server.exit;

import org.jspecify.annotations.NullMarked;
