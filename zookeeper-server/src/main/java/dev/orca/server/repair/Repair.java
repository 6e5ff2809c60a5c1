package dev.orca.server.repair;

import dev.orca.cad.Lineage;
import dev.orca.core.Zxids;
import dev.orca.server.storage.Lender;
import dev.orca.server.storage.Mender;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.change.LogPatch;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LoggedTxn;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Heals a fenced server from its peers, by the cheapest means that is safe. One thread at a time attempts it. */
final class Repair {
    /** Short, because ZooKeeper's own servers never answer. */
    static final Duration STATUS_TIMEOUT = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Repair.class);
    private static final Duration DATA_TIMEOUT = Duration.ofSeconds(20);
    /** Spares a lender reading the whole of a long hole for each answer. */
    private static final long RECORDS_PER_QUESTION = 50_000;
    /** With a leader in reach, a snapshot is the better cure for a hole larger than this. */
    private static final long BUDGET_BESIDE_LEADER_BYTES = 64L << 20;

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

    /** Leaves out servers with another history, whose records would fit a hole by their zxids alone. */
    Map<Long, Message.Status> survey(Set<Long> servers) throws IOException, InterruptedException {
        Map<Long, Message.Status> statuses =
                new TreeMap<>(peers.ask(servers, new Message.AskStatus(), Message.Status.class, STATUS_TIMEOUT));
        Lineage lineage = storage.lineage().get();
        statuses.values().removeIf(status -> !lineage.within(status.lineage()).sharesZxids());
        return statuses;
    }

    /** Does what these peers make possible. A leader among them can do the rest by an ordinary resync. */
    void attempt(Map<Long, Message.Status> statuses) throws IOException, InterruptedException {
        mender.finishInterruptedChange();
        boolean leaderless = statuses.values().stream().allMatch(Message.Status::looking);
        fillHoles(statuses.keySet(), leaderless ? Long.MAX_VALUE : BUDGET_BESIDE_LEADER_BYTES);
        if (!leaderless || mender.formerLastZxid().isEmpty()) {
            return;
        }
        Map<Long, Message.Snapshot> offers =
                peers.ask(statuses.keySet(), new Message.AskSnapshot(), Message.Snapshot.class, DATA_TIMEOUT);
        for (Map.Entry<Long, Message.Snapshot> entry : offers.entrySet()) {
            Lender.Offer offer = entry.getValue().offer();
            if (mender.canBorrow(offer)) {
                LOG.info("Fetching {} from server {}", offer.name(), entry.getKey());
                mender.borrow(offer, download(entry.getKey(), offer));
                fillHoles(statuses.keySet(), Long.MAX_VALUE);
            }
        }
        for (Map.Entry<Long, Message.Snapshot> entry : offers.entrySet()) {
            // Asked again, so that the position is no older than the snapshot.
            Message.Status status = survey(Set.of(entry.getKey())).get(entry.getKey());
            if (status != null && coversThisServer(status)) {
                Lender.Offer offer = entry.getValue().offer();
                LOG.info("Copying the data of server {}, which is at least as far as this one was", entry.getKey());
                mender.copy(offer, download(entry.getKey(), offer), status.lastZxid());
                fillHoles(statuses.keySet(), Long.MAX_VALUE);
                return;
            }
        }
    }

    /** A server that an election would not rank lower has every committed transaction that this one had. */
    private boolean coversThisServer(Message.Status peer) {
        OptionalLong former = mender.formerLastZxid();
        if (former.isEmpty() || !peer.whole() || !peer.looking()) {
            return false;
        }
        long epoch = Math.max(storage.currentEpoch(), Zxids.epoch(former.getAsLong()));
        return peer.currentEpoch() > epoch || (peer.currentEpoch() == epoch && peer.lastZxid() >= former.getAsLong());
    }

    private void fillHoles(Set<Long> lenders, long budgetBytes) throws IOException, InterruptedException {
        fill(mender::holes, lenders, budgetBytes);
    }

    private void fill(Supplier<List<Hole>> holes, Set<Long> lenders, long budgetBytes)
            throws IOException, InterruptedException {
        Set<Long> tried = new HashSet<>();
        for (long spent = 0; spent < budgetBytes; ) {
            Optional<Hole> next = holes.get().stream()
                    .filter(hole -> !tried.contains(hole.anchor()))
                    .findFirst();
            if (next.isEmpty()) {
                return;
            }
            tried.add(next.get().anchor());
            Optional<LogPatch> patch = fetch(next.get(), lenders);
            if (patch.isPresent()) {
                mender.apply(patch.get());
                List<LoggedTxn> records = patch.get().records();
                spent += records.stream()
                        .mapToLong(record -> record.bytes().capacity())
                        .sum();
                if (!records.isEmpty()) {
                    // A hole at the end that was narrowed to its last record keeps its anchor.
                    tried.remove(next.get().anchor());
                }
            }
        }
    }

    /** Also serves the scrub, on its own thread. */
    Optional<LogPatch> fetch(Hole hole, Set<Long> lenders) throws IOException, InterruptedException {
        long after = Zxids.counter(hole.anchor()) > RECORDS_PER_QUESTION
                ? Math.max(hole.after(), hole.anchor() - RECORDS_PER_QUESTION)
                : hole.after();
        Chain chain = new Chain();
        own.records(hole.anchor() - 1, hole.anchor(), Answers.LIMIT_BYTES).forEach(chain::add);
        peers.ask(lenders, new Message.AskRecords(after, hole.anchor()), Message.Records.class, DATA_TIMEOUT)
                .values()
                .forEach(answer -> answer.records().forEach(chain::add));
        return chain.fill(hole);
    }

    /** Gives up only what no lender has. */
    void acceptLoss(Set<Long> lenders) throws IOException, InterruptedException {
        fill(mender::allHoles, lenders, Long.MAX_VALUE);
        mender.acceptLoss();
    }

    private Mender.Download download(long server, Lender.Offer offer) {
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
