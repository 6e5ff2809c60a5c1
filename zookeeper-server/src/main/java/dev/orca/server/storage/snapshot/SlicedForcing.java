package dev.orca.server.storage.snapshot;

import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/** Forces a large file slice by slice as it is written. One fsync of it all would hold the log's up for seconds. */
final class SlicedForcing extends ProxyOutputStream {
    static final int SLICE_BYTES = 4 << 20;

    private final Flushable force;
    private long unforcedBytes;

    SlicedForcing(OutputStream file, Flushable force) {
        super(file);
        this.force = force;
    }

    @Override
    protected void afterWrite(int bytes) throws IOException {
        unforcedBytes += bytes;
        if (unforcedBytes >= SLICE_BYTES) {
            unforcedBytes = 0;
            force.flush();
        }
    }
}
