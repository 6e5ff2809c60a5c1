package dev.orca.simulator.standin;

import dev.orca.cad.Lineage;
import dev.orca.cad.ReadRule;
import dev.orca.core.Log;
import dev.orca.core.Proposal;
import dev.orca.core.Surroundings;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Submission;
import dev.orca.core.lead.LeaderStore;
import dev.orca.core.role.Pipeline;
import dev.orca.server.engine.Engine;
import dev.orca.simulator.load.StandsIn;
import dev.orca.simulator.server.RunningServer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The three places where the checks see into the core. Each makes the call that it stands in for. */
public final class Taps {
    private Taps() {}

    @StandsIn("Pipeline.new")
    public static Pipeline opened(
            Surroundings around, ReadRule reads, Log log, Lanes lanes, long applied, long onDisk) {
        Pipeline pipeline = new Pipeline(around, reads, log, lanes, applied, onDisk);
        RunningServer.current().audit().opened(pipeline, (Engine) around.host());
        return pipeline;
    }

    @StandsIn("Pipeline.log")
    public static void log(Pipeline pipeline, Proposal proposal, @Nullable Submission own) {
        RunningServer.current().audit().logging(proposal);
        pipeline.log(proposal, own);
    }

    @StandsIn("LeaderStore.establish")
    public static void establish(LeaderStore store, long epoch, Lineage lineage) throws IOException {
        RunningServer.current().audit().established(epoch, lineage);
        store.establish(epoch, lineage);
    }
}
