/** Changes several logs and snapshots together, whenever the power fails, and keeps what goes. Internal to Orca. */
@NullMarked
package dev.orca.server.storage.change;

import org.jspecify.annotations.NullMarked;
