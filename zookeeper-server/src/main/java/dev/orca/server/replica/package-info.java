/** One server from role to role: its files as the core's stores, and the start and end of each role. Internal to Orca. */
@NullMarked
package dev.orca.server.replica;

import org.jspecify.annotations.NullMarked;
