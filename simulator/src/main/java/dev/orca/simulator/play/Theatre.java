package dev.orca.simulator.play;

import dev.orca.simulator.client.Crowd;
import dev.orca.simulator.load.StageLoader;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.server.Ensemble;
import dev.orca.simulator.server.Machine;
import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Outcome;
import dev.orca.simulator.story.Stage;
import dev.orca.simulator.story.Story;
import java.util.function.Consumer;
import org.apache.zookeeper.metrics.impl.NullMetricsProvider;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.jspecify.annotations.Nullable;

/** The {@link Stage}, which must be loaded by a {@link StageLoader}. */
public final class Theatre implements Stage {
    private static final long MAX_EVENTS = 1_000_000;

    static {
        // This class loader's copies of ZooKeeper's statics.
        ServerMetrics.metricsProviderInitialized(NullMetricsProvider.INSTANCE);
        QuorumPeerConfig.setStandaloneEnabled(false);
    }

    public Theatre() {}

    @Override
    public Outcome play(Story story, Bug bug, @Nullable Consumer<String> trace) {
        Scene scene = new Scene(story, bug, trace);
        if (trace != null) {
            story.toString().lines().forEach(trace);
        }
        scene.at(0, () -> {
            Ensemble ensemble = new Ensemble(scene);
            Crowd crowd = new Crowd(ensemble);
            Nemesis nemesis = new Nemesis(ensemble, crowd);
            ensemble.machines().forEach(Machine::start);
            new Director(scene, nemesis, crowd).begin();
            scene.at(scene.faultsEnd(), new Aftermath(ensemble, crowd, nemesis)::begin);
        });
        try {
            return scene.play(MAX_EVENTS);
        } catch (RuntimeException e) {
            throw new IllegalStateException("the simulator failed on seed " + story.seed(), e);
        }
    }
}
