package dev.orca.ensemble;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A disk that can lose what was not forced. */
interface Volume {
    /** Makes all of it durable. The process is that of its server, if there is one. */
    void syncAll(@Nullable Process server) throws IOException;

    /** Its server must be down. */
    void discardUnsynced() throws IOException;
}
