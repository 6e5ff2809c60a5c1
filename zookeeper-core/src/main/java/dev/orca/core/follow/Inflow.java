package dev.orca.core.follow;

import dev.orca.core.Disk;
import dev.orca.core.Proposal;
import dev.orca.core.Store;
import dev.orca.core.Surroundings;
import dev.orca.core.role.Silence;
import dev.orca.core.role.Ticker;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;

/** The leader's packets, each handled in its turn even if an earlier one has to wait for the disk. */
final class Inflow<S extends LearnerStore> {

    interface Handler {
        void handle(Packet packet) throws IOException;
    }

    private final Surroundings around;
    private final Disk<S> disk;
    private final Handler handler;
    private final Ticker ticker;
    private final Ticker floorTicker;
    private final Link link;
    private final Silence silence;

    /** What came during a job. The link is paused meanwhile. */
    private final ArrayDeque<Packet> deferred = new ArrayDeque<>();

    private boolean storing;
    private int silentHalfTicks;

    Inflow(Surroundings around, Disk<S> disk, Synced synced, Link link, Handler handler) throws IOException {
        this.link = link;
        this.silence = new Silence(link);
        this.around = around;
        this.disk = disk;
        this.handler = handler;
        this.ticker = new Ticker(around);
        this.floorTicker = new Ticker(around.host(), around.settings().floorPeriodNanos());
        for (Packet packet : synced.putAside()) {
            deferred.addAll(packet.informs() ? packet.asProposalAndCommit() : List.of(packet));
        }
    }

    void receive(Packet packet) throws IOException {
        silentHalfTicks = 0;

        if (packet.informs()) {
            for (Packet part : packet.asProposalAndCommit()) {
                receive(part);
            }
        } else if (storing || !deferred.isEmpty()) {
            deferred.add(packet);
        } else {
            handler.handle(packet);
        }
        around.host().wake();
    }

    /** Call it at the start of each burst. */
    void handleDeferred() throws IOException {
        while (!storing && !deferred.isEmpty()) {
            handler.handle(deferred.remove());
        }
    }

    /** Nothing more is handled until the job is done. */
    <T> void store(Disk.Job<S, T> job, Consumer<T> then) {
        storing = true;
        disk.inOrder(job, result -> {
            storing = false;
            then.accept(result);
            around.host().wake();
        });
    }

    /** A configuration must be on disk before its transaction is logged. */
    void take(Proposal proposal, Consumer<Proposal> log) {
        byte[] configuration = proposal.configuration();
        if (configuration == null) {
            log.accept(proposal);
        } else {
            store(store -> store.proposeConfiguration(configuration), stored -> log.accept(proposal));
        }
    }

    void takeRoster(Packet roster) throws IOException {
        around.self().useRoster(Control.roster(roster.data()));
        disk.inOrder(Store::saveRoster, saved -> {});
    }

    boolean isStoring() {
        return storing;
    }

    /** Also makes sure of a burst for the next one. */
    boolean halfTickPassed(long now) {
        boolean passed = ticker.periodPassed(now);
        silentHalfTicks += passed ? 1 : 0;
        return passed;
    }

    /**
     * For an ensemble with a witness, where each end must hear from the other.
     *
     * @param paused the leader's packets lie unread
     */
    void keepInTouch(boolean paused, long now) {
        if (floorTicker.periodPassed(now)) {
            silence.floorPeriodPassed(paused);
            link.send(SessionPackets.ping(0));
        }
    }

    boolean hasLostItsSite() {
        return silence.isTooLong();
    }

    boolean isSilent() {
        return silentHalfTicks > 2 * around.settings().syncTicks();
    }
}
