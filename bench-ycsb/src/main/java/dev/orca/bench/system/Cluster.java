package dev.orca.bench.system;

import dev.orca.bench.load.Dataset;
import dev.orca.bench.store.Store;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Running servers, and the records in them. Owned by the thread that measures. */
public interface Cluster extends AutoCloseable {
    /** Reads served and reads held back, over all servers since they started. */
    record ReadCounts(long reads, long held) {
        public double heldShareSince(ReadCounts earlier) {
            return (held - earlier.held) / (double) (reads - earlier.reads);
        }
    }

    Dataset dataset();

    /** Opens client number {@code index}'s connection. Clients take turns over the live servers. */
    Store connect(int index, boolean toLeader) throws IOException, InterruptedException;

    /** The live servers' processes, if they are on this machine. */
    List<Long> pids();

    /** Where someone who watches the run can find the servers or the records. */
    String description();

    /** Throws if a server has died, since clients of the others might not notice. */
    default void checkAlive() throws IOException {}

    /** Writes out what the servers have left in the page cache, so that the next system does not pay for it. */
    default void settleDisk() throws IOException {}

    /** Present if the servers are Orca's and tell. */
    default Optional<ReadCounts> readCounts() {
        return Optional.empty();
    }

    @Override
    void close() throws IOException;
}
