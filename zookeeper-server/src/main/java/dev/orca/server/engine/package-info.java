/** What a server runs on in every role: one lock, one event loop, the journal and snapshots. Internal to Orca. */
@NullMarked
package dev.orca.server.engine;

import org.jspecify.annotations.NullMarked;
