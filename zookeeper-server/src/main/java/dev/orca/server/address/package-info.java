/** A server's own addresses: names that resolve late, and wildcards that no other server can use. Internal to Orca. */
@NullMarked
package dev.orca.server.address;

import org.jspecify.annotations.NullMarked;
