/**
 * Serves the {@code orca} command on the client port, behind that port's TLS and authentication. Internal to Orca.
 *
 * <p>The admin server would be the obvious place, but it is often off, has ports and certificates of its own, and
 * cannot tell that a caller owns the data folder.
 */
@NullMarked
package dev.orca.server.admin;

import org.jspecify.annotations.NullMarked;
