package dev.orca.core.lead;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Fit;
import dev.orca.cad.Naming;
import dev.orca.cad.Quorum;
import dev.orca.core.Configurations;
import dev.orca.core.Disk;
import dev.orca.core.Host;
import dev.orca.core.Self;
import dev.orca.core.Surroundings;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Refusal;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The leader's side of the {@link Lineage}: turns away learners with another, and names the ensemble. */
final class LineageGate {
    private final Host host;
    private final Self self;
    private final long id;
    private final Disk<LeaderStore> disk;
    private final Supplier<Configurations> configurations;
    private final Naming naming;

    /** Null until the epoch is established. */
    private @Nullable Lineage offered;

    private boolean storingName;

    LineageGate(Surroundings around, Disk<LeaderStore> disk, Supplier<Configurations> configurations) {
        this.host = around.host();
        this.self = around.self();
        this.id = around.settings().id();
        this.disk = disk;
        this.configurations = configurations;
        this.naming = new Naming(id, self.lineage().id());
    }

    /** Before the epoch is established, one that is merely ahead fits: its promise makes this server step down for it. */
    Fit fit(Lineage learner) {
        return offered == null ? learner.within(self.lineage()) : learner.under(offered);
    }

    /** Whether it has been in an epoch of this history, and in none after this leader's. */
    boolean precedes(Lineage learner) {
        return offered != null
                && learner.epoch() > 0
                && learner.epoch() <= offered.epoch()
                && fit(learner).sharesZxids();
    }

    /**
     * Whether the learner is at the start of an epoch that this history never had, as after a rollback of its quorum. That
     * zxid does not show which transactions came before it.
     */
    boolean startsAnotherEpoch(Lineage learner, long zxid) {
        return Zxids.counter(zxid) == 0
                && learner.openings().stream()
                        .anyMatch(opening -> opening.epoch() == Zxids.epoch(zxid)
                                && opening.token() != 0
                                && !Objects.requireNonNull(offered).openings().contains(opening));
    }

    /** Why this learner must not follow this leader, if so. */
    Optional<Refusal> refusal(Lineage learner) {
        Fit fit = fit(learner);
        if (!fit.refuses()) {
            return Optional.empty();
        }
        // A learner from a later epoch may just show that this leader is deposed.
        boolean hasQuorum = offered != null && (fit == Fit.FOREIGN || !learner.isBeyond(offered));
        return Optional.of(
                new Refusal(learner.explain(fit, id, offered == null ? self.lineage() : offered), hasQuorum));
    }

    boolean isStoringName() {
        return storingName;
    }

    /** A server has promised to ignore older leaders. */
    void heard(long server, Lineage learner) {
        naming.heard(server, learner.id());
    }

    /**
     * The lineage to store for a new epoch.
     *
     * @param base the last zxid of this server's history
     */
    Lineage open(long epoch, long base) {
        Lineage.Opening opening =
                new Lineage.Opening(epoch, token(), base, self.roster().expiryOwed());
        return self.lineage()
                .opened(opening, configurations.get().voters())
                .withId(naming.propose(quorum(), epoch, token()));
    }

    void established(Lineage stored) {
        offered = stored;
        stored(id, stored.id());
    }

    /**
     * The lineage for a learner to take on, with the id once enough servers have been heard to choose one. Empty while
     * that id is being stored; a burst follows.
     */
    Optional<Lineage> offer() {
        Lineage lineage = Objects.requireNonNull(offered, "the epoch is established");
        EnsembleId name = naming.propose(quorum(), lineage.epoch(), token());
        if (name.equals(lineage.id())) {
            return Optional.of(lineage);
        }
        if (!storingName) {
            storingName = true;
            self.nameEnsemble(name);
            disk.inOrder(
                    store -> {
                        store.saveLineage();
                        return name;
                    },
                    stored -> {
                        storingName = false;
                        stored(id, stored);
                        host.wake();
                    });
        }
        return Optional.empty();
    }

    void stored(long server, EnsembleId name) {
        EnsembleId chosen = naming.stored(server, name, quorum());
        // Another server's word must not make a name count as offered that this one has yet to store.
        if (!storingName) {
            self.nameEnsemble(chosen);
            offered = Objects.requireNonNull(offered).withId(chosen);
        }
    }

    private Quorum quorum() {
        return configurations.get().current().quorum();
    }

    private long token() {
        return host.random() | 1;
    }
}
