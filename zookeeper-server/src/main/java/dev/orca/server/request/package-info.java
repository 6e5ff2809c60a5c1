/** The path of a client's request, from its arrival to the release of its reply. Internal to Orca. */
@NullMarked
package dev.orca.server.request;

import org.jspecify.annotations.NullMarked;
