package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.core.Configuration;
import dev.orca.core.Host;
import dev.orca.core.StepDown;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Farewell;
import dev.orca.core.wire.FarewellPacket;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A leader's way out. It stops proposing, lets what is under way commit, gives up its lease, and names a successor that
 * has been sent everything. The others then skip the election, and the successor has no lease to wait for.
 *
 * <p>Safety does not rest on the choice: a successor establishes its epoch as any leader does, or steps down.
 */
final class Handover {
    /** For the writes under way to commit, and the others to show that they live. Past that there is an election. */
    private static final long DRAIN_NANOS = Duration.ofMillis(250).toNanos();

    /** For the others to take the farewell. */
    private static final long PARTING_NANOS = Duration.ofMillis(150).toNanos();

    private final Epoch epoch;
    private final Coordinator coordinator;
    private final Host host;
    private final long epochStart;
    private final long lastProposed;
    private final OptionalLong wanted;
    private final long beganAt;

    private long deadline;
    private boolean resigned;

    /** @param wanted empty for whichever server is furthest */
    Handover(Epoch epoch, Coordinator coordinator, long epochStart, long lastProposed, OptionalLong wanted) {
        this.epoch = epoch;
        this.coordinator = coordinator;
        this.host = epoch.around().host();
        this.epochStart = epochStart;
        this.lastProposed = lastProposed;
        this.wanted = wanted;
        this.deadline = host.nanos() + DRAIN_NANOS;
        this.beganAt = host.nanos();
    }

    /** The voters that would follow a successor. Empty unless they are a quorum without this server. */
    static List<Feed> heirs(Epoch epoch, long heardSince) {
        Configuration configuration = epoch.configurations().current();
        List<Feed> heirs = epoch.feeds().all().stream()
                .filter(feed -> feed.isLive()
                        && feed.reportedAt() >= heardSince
                        && feed.learner().hello().takesHandover()
                        && configuration.voters().contains(feed.server()))
                .toList();
        boolean enough = configuration
                .quorum()
                .reachedBy(heirs.stream().map(Feed::server).collect(Collectors.toSet()));
        return enough && !epoch.configurations().changing() && !epoch.deposed() ? heirs : List.of();
    }

    /** Call it between the decision and its publication. Returns true once, when the leader has just resigned. */
    boolean resignIfDue(long now) {
        if (resigned || (now < deadline && !isReady())) {
            return false;
        }
        resigned = true;
        deadline = now + PARTING_NANOS;
        coordinator.resign();
        epoch.feeds().all().forEach(feed -> coordinator.urge(feed.server()));
        return true;
    }

    /** A server whose host has died can look live for all of {@code syncLimit}, so only a fresh report counts. */
    private boolean isReady() {
        OptionalLong successor = successor();
        boolean chosen = successor.isPresent() && (wanted.isEmpty() || wanted.equals(successor));
        return coordinator.durable() >= lastProposed
                && (chosen || heirs(epoch, 0).isEmpty());
    }

    /**
     * Call it once the lanes know that the lease is gone, and the learners have been sent their last status.
     *
     * @param beforeSuccession runs first, unless there will be an election
     */
    void sayFarewell(Runnable beforeSuccession) {
        OptionalLong successor = successor();
        if (successor.isPresent()) {
            beforeSuccession.run();
        }
        host.info(successor.isPresent() ? "Handing the lead to server " + successor.getAsLong() : "Giving up the lead");
        Farewell farewell = new Farewell(
                epoch.around().settings().id(), Zxids.epoch(epochStart), successor, epoch.latestPromised());
        epoch.around().self().farewell(farewell);
        for (Feed feed : epoch.feeds().all()) {
            if (listens(feed)) {
                feed.sendNow(FarewellPacket.of(farewell));
            }
        }
    }

    private OptionalLong successor() {
        Set<Long> weightless = epoch.configurations().current().weightless();
        return heirs(epoch, beganAt).stream()
                .filter(feed -> feed.cursor().hasPassed(lastProposed)
                        && !weightless.contains(feed.server())
                        && !feed.learner().isWitness())
                .max(Comparator.<Feed, Boolean>comparing(feed -> wanted.equals(OptionalLong.of(feed.server())))
                        .thenComparingLong(Feed::received)
                        .thenComparingLong(Feed::persisted))
                .map(feed -> OptionalLong.of(feed.server()))
                .orElse(OptionalLong.empty());
    }

    /** Ends the role once the others have closed their connections, so that closing ours cannot lose the farewell. */
    void followUp(long now) {
        if (resigned && (now >= deadline || epoch.feeds().all().stream().noneMatch(Handover::listens))) {
            throw new StepDown("it has given up the lead");
        }
        host.wakeBy(deadline);
    }

    private static boolean listens(Feed feed) {
        return feed.isLive() && feed.learner().isOrca();
    }
}
