package dev.orca.core.lead;

import dev.orca.cad.Lineage;
import dev.orca.core.Configurations;
import dev.orca.core.Entry;
import dev.orca.core.Log;
import dev.orca.core.Self;
import dev.orca.core.Store;
import dev.orca.core.lane.Lanes;
import java.io.IOException;
import java.util.List;

/** What only a leader does with its files. */
public interface LeaderStore extends Store {
    /** What a leader has once its server runs. */
    record Serving(Configurations configurations, Log log, Lanes lanes) {}

    /** Promises to ignore older leaders. Returns the configurations to lead with. */
    Configurations promise(long epoch) throws IOException;

    /** Stores how long leases may last, and the lineage, and last the epoch as the current one. */
    void establish(long epoch, Lineage lineage) throws IOException;

    /** Stores {@link Self#lineage}. */
    void saveLineage() throws IOException;

    /**
     * Puts the proposed configuration in force, and starts the server for clients.
     *
     * @param start the zxid that the first proposal follows
     * @param nextLeader this server, unless that configuration names another
     */
    Serving serve(long start, long nextLeader) throws IOException;

    /** The log from its last entry at or below the zxid on, for a sync. Empty if that is more than a snapshot. */
    List<Entry> logForSync(long zxid);

    /** Some of the entries that follow the zxid in the log. Empty if it cannot give the very next. */
    List<Entry> logAfter(long zxid, int aboutBytes);

    /** The newest zxid at or below this one that the files show, or none. */
    long lastLoggedThrough(long zxid) throws IOException;
}
