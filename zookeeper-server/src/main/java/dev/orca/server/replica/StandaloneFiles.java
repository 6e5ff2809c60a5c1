package dev.orca.server.replica;

import dev.orca.cad.Lineage;
import dev.orca.cad.Quorum;
import dev.orca.core.Configuration;
import dev.orca.core.Configurations;
import dev.orca.core.Entry;
import dev.orca.core.Zxids;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lead.LeaderStore;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.SideFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.zookeeper.server.ZooKeeperServer;

/** The core's {@link LeaderStore} on a server that has no learners and no configuration. */
final class StandaloneFiles extends ServerFiles implements LeaderStore {
    private static final Configuration ONLY_VOTER =
            new Configuration(0, Quorum.majority(Set.of(Standalone.ID)), Set.of(), true, "");

    static final Configurations CONFIGURATIONS = new Configurations(ONLY_VOTER, ONLY_VOTER);

    /** Exists from before a standalone server acknowledges early until its clean stop. */
    private static final String EARLY_FILE = "early";

    private static final int VERSION = 1;

    private final Tenure tenure;
    private final Storage storage;
    private final ZooKeeperServer server;
    private final Path early;

    StandaloneFiles(Tenure tenure, ZooKeeperServer server) {
        super(tenure.replica());
        this.tenure = tenure;
        this.storage = replica.storage();
        this.server = server;
        this.early = storage.sideDir().resolve(EARLY_FILE);
    }

    /** Also if the epoch that an earlier start opened for that has no transaction yet. */
    boolean mayHaveLostWrites() {
        return Files.exists(early)
                || replica.roster().get().expiryOwed()
                || storage.currentEpoch() > Zxids.epoch(server.getLastProcessedZxid());
    }

    /** The log is forced. */
    void stoppedCleanly() throws IOException {
        SideFile.delete(early);
    }

    @Override
    public Configurations promise(long epoch) throws IOException {
        replica.write(() -> storage.storeAcceptedEpoch(epoch));
        return CONFIGURATIONS;
    }

    @Override
    public void establish(long epoch, Lineage lineage) throws IOException {
        replica.write(() -> {
            replica.lineage().join(lineage, true);
            storage.storeCurrentEpoch(epoch);
        });
    }

    @Override
    public void saveLineage() throws IOException {
        replica.write(replica.lineage()::write);
    }

    @Override
    public Serving serve(long start, long nextLeader) throws IOException {
        replica.lineage().joined();
        replica.write(() -> {
            storage.founding().end();
            // A member that went down with its marker set must still own up to that when it returns to its ensemble.
            if (!replica.recovery().startedWithMarkerSet()) {
                replica.recovery().caughtUp();
            }
            if (replica.config().mode().writes().acknowledgesEarly()) {
                SideFile.write(early, VERSION, new byte[0]);
            } else {
                SideFile.delete(early);
            }
        });
        Lanes lanes = tenure.openLanes(replica.config().mode().reads());
        server.setZxid(start);
        server.getZKDatabase().setlastProcessedZxid(start);
        return new Serving(CONFIGURATIONS, tenure.openLog(Zxids.start(Zxids.epoch(start)), start), lanes);
    }

    @Override
    public List<Entry> logForSync(long zxid) {
        throw onlyInAnEnsemble();
    }

    @Override
    public List<Entry> logAfter(long zxid, int aboutBytes) {
        throw onlyInAnEnsemble();
    }

    @Override
    public long lastLoggedThrough(long zxid) {
        throw onlyInAnEnsemble();
    }

    @Override
    public Configuration proposeConfiguration(byte[] text) {
        throw onlyInAnEnsemble();
    }

    @Override
    public boolean activateConfiguration(byte[] text, long nextLeader, long zxid) {
        throw onlyInAnEnsemble();
    }

    static IllegalStateException onlyInAnEnsemble() {
        return new IllegalStateException("a standalone server has no learners, and refuses every reconfig");
    }
}
