package dev.orca.server.repair;

import dev.orca.core.repair.Chain;
import dev.orca.core.repair.Cures;
import dev.orca.core.repair.Message;
import dev.orca.core.repair.Refill;
import dev.orca.core.repair.SnapshotOffer;
import dev.orca.server.storage.Lender;
import dev.orca.server.storage.Mender;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.change.LogPatch;
import dev.orca.server.storage.log.Hole;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Heals a fenced server from its peers, by the steps that {@link Cures} chooses. One thread at a time attempts it. */
final class Repair {
    /** Short, because ZooKeeper's own servers never answer. */
    static final Duration STATUS_TIMEOUT = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Repair.class);
    private static final Duration DATA_TIMEOUT = Duration.ofSeconds(20);

    private final Storage storage;
    private final Mender mender;
    private final Lender own;
    private final Peers peers;

    Repair(Storage storage, Peers peers) {
        this.storage = storage;
        this.mender = new Mender(storage);
        this.own = new Lender(storage);
        this.peers = peers;
    }

    /** The statuses of those that this server may borrow from. */
    Map<Long, Message.Status> survey(Set<Long> servers) throws IOException, InterruptedException {
        Map<Long, Message.Status> statuses =
                peers.ask(servers, new Message.AskStatus(), Message.Status.class, STATUS_TIMEOUT);
        return Cures.lenders(storage.lineage().get(), statuses);
    }

    /** Does what these peers make possible. A leader among them can do the rest by an ordinary resync. */
    void attempt(Map<Long, Message.Status> statuses) throws IOException, InterruptedException {
        mender.finishInterruptedChange();
        Cures cures = new Cures(statuses);
        while (true) {
            Optional<Cures.Step> step = cures.next(mender.formerLastZxid());
            if (step.isEmpty()) {
                return;
            }
            carryOut(step.get(), cures, statuses.keySet());
        }
    }

    private void carryOut(Cures.Step step, Cures cures, Set<Long> lenders) throws IOException, InterruptedException {
        if (step instanceof Cures.FillHoles holes) {
            fill(mender::holes, lenders, holes.refill());
        } else if (step instanceof Cures.AskOffers) {
            cures.offered(peers.ask(lenders, new Message.AskSnapshot(), Message.Snapshot.class, DATA_TIMEOUT));
        } else if (step instanceof Cures.CheckOffer check) {
            cures.checked(check, mender.canBorrow(check.offer()));
        } else if (step instanceof Cures.Borrow borrow) {
            LOG.info("Fetching {} from server {}", borrow.offer().name(), borrow.server());
            mender.borrow(borrow.offer(), download(borrow.server(), borrow.offer()));
        } else if (step instanceof Cures.Locate locate) {
            Message.Status status = survey(Set.of(locate.server())).get(locate.server());
            cures.located(locate, status, storage.currentEpoch(), mender.formerLastZxid());
        } else {
            Cures.Copy copy = (Cures.Copy) step;
            LOG.info("Copying the data of server {}, which is at least as far as this one was", copy.server());
            mender.copy(copy.offer(), download(copy.server(), copy.offer()), copy.lastZxid());
        }
    }

    private void fill(Supplier<List<Hole>> holes, Set<Long> lenders, Refill refill)
            throws IOException, InterruptedException {
        while (true) {
            Optional<Hole> next = holes.get().stream()
                    .filter(hole -> refill.wants(hole.anchor()))
                    .findFirst();
            if (next.isEmpty()) {
                return;
            }
            Optional<LogPatch> patch = fetch(next.get(), lenders);
            if (patch.isPresent()) {
                mender.apply(patch.get());
            }
            refill.fetched(next.get().anchor(), patch.map(LogPatch::records).orElse(List.of()));
        }
    }

    /** Also serves the scrub, on its own thread. */
    Optional<LogPatch> fetch(Hole hole, Set<Long> lenders) throws IOException, InterruptedException {
        Chain chain = new Chain(hole.after(), hole.anchor(), hole.atEnd());
        own.records(hole.anchor() - 1, hole.anchor(), Answers.LIMIT_BYTES).forEach(chain::add);
        peers.ask(lenders, chain.question(), Message.Records.class, DATA_TIMEOUT)
                .values()
                .forEach(answer -> answer.records().forEach(chain::add));
        return chain.proven().map(proven -> new LogPatch(hole, proven.predecessor(), proven.records()));
    }

    /** Gives up only what no lender has. */
    void acceptLoss(Set<Long> lenders) throws IOException, InterruptedException {
        fill(mender::allHoles, lenders, Refill.unbounded());
        mender.acceptLoss();
    }

    private Mender.Download download(long server, SnapshotOffer offer) {
        return offset -> {
            try {
                Message.Piece piece = peers.ask(
                                Set.of(server), new Message.AskPiece(offer, offset), Message.Piece.class, DATA_TIMEOUT)
                        .get(server);
                if (piece == null || !piece.bytes().hasRemaining()) {
                    throw new IOException("server " + server + " stopped sending " + offer.name());
                }
                return piece.bytes().array();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException("interrupted while fetching " + offer.name(), e);
            }
        };
    }
}
