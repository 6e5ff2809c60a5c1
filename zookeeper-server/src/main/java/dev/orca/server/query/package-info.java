/** Keeps a server's indexes up with its tree, and answers queries from them. Internal to Orca. */
@NullMarked
package dev.orca.server.query;

import org.jspecify.annotations.NullMarked;
