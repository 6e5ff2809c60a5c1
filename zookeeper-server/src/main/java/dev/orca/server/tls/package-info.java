/** Takes up renewed certificates while the server runs. Internal to Orca. */
@NullMarked
package dev.orca.server.tls;

import org.jspecify.annotations.NullMarked;
