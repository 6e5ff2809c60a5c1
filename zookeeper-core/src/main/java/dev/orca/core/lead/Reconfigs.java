package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.core.Configuration;
import dev.orca.core.Configurations;
import dev.orca.core.role.Pipeline;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one change of configuration that may be under way: proposed, then committed and being stored, then in force. */
final class Reconfigs {
    private record Pending(Window.Slot slot, Configuration next) {}

    private final Epoch epoch;
    private final Pipeline pipeline;
    private final Coordinator coordinator;

    private @Nullable Pending pending;
    private boolean activating;

    Reconfigs(Epoch epoch, Pipeline pipeline, Coordinator coordinator) {
        this.epoch = epoch;
        this.pipeline = pipeline;
        this.coordinator = coordinator;
    }

    void proposed(Window.Slot slot, Configuration next) {
        pending = new Pending(slot, next);
        epoch.useConfigurations(new Configurations(epoch.configurations().current(), next));
        coordinator.reconfigProposed(slot.zxid, next.quorum());
    }

    boolean pending() {
        return pending != null;
    }

    /** The reconfig is committed, and the leader's own tree lacks it. */
    boolean activating() {
        return activating;
    }

    /** Names the next leader at once, and applies the transaction once the configuration is stored. */
    void committed(byte[] text) {
        if (activating) {
            return;
        }
        activating = true;
        Pending change = Objects.requireNonNull(pending, "a reconfig is proposed before it commits");
        long leader = nextLeader(change.next());
        long zxid = change.slot().zxid;
        change.slot().nextLeader = leader;
        epoch.leadPassesTo(leader);
        epoch.disk().inOrder(store -> store.activateConfiguration(text, leader, zxid), newRole -> {
            pending = null;
            activating = false;
            epoch.useConfigurations(new Configurations(change.next(), change.next()));
            coordinator.reconfigCommitted(change.next().quorum());
            epoch.membership().inform(coordinator, change.next().voters());
            if (epoch.deposed()) {
                epoch.around().host().info("The new configuration hands the lead to server " + leader);
                coordinator.resign();
            }
            pipeline.applyNext();
            epoch.around().host().wake();
        });
    }

    private long nextLeader(Configuration next) {
        long self = epoch.around().settings().id();
        return next.keepsThisLeader()
                ? self
                : epoch.feeds().all().stream()
                        .filter(feed -> next.voters().contains(feed.server())
                                && !feed.learner().isWitness())
                        .max(Comparator.comparingLong(Feed::persisted))
                        .map(Feed::server)
                        .orElse(self);
    }
}
