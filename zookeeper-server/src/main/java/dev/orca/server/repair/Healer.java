package dev.orca.server.repair;

import dev.orca.core.repair.Divergence;
import dev.orca.server.config.OrcaConfig;
import dev.orca.server.engine.Threads;
import dev.orca.server.engine.Worker;
import dev.orca.server.storage.Scrub;
import dev.orca.server.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one server's background checks and repairs, and answers the other servers' questions. */
public final class Healer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Healer.class);
    private static final Duration GATE_TICK = Duration.ofMillis(100);
    private static final Duration SAVE_TICK = Duration.ofMillis(100);
    private static final int SAVE_TICKS_PER_FSYNC = 10;

    private static final Duration FIRST_SCRUB = Duration.ofMinutes(1);
    private static final long SCRUB_BYTES_PER_SECOND = 2L << 20;

    private interface Chore {
        void run() throws IOException, InterruptedException;
    }

    private final Storage storage;
    private final Member member;
    private final Exchanges exchanges;
    private final ElectionGate gate;
    private final DigestWatch digests;
    private final Scrub scrub;
    private final Borrower borrower;
    private final Duration scrubInterval = Duration.ofMillis(
            Long.getLong("zookeeper.orca.scrubIntervalMs", OrcaConfig.DEFAULT_SCRUB_INTERVAL.toMillis()));
    private final List<Worker> workers = new ArrayList<>();
    private boolean closed;

    /** Owned by the scrubbing thread. */
    private long nextScrubNanos;
    /** Owned by the thread that saves the flushed and the durable zxid. */
    private long saveTicks;

    public Healer(Storage storage, Member member, Wire wire) {
        this.storage = storage;
        this.member = member;
        Answers answers = new Answers(storage, member);
        exchanges = new Exchanges(wire, answers);
        Repair repair = new Repair(storage, exchanges);
        gate = new ElectionGate(storage, member, wire, repair, exchanges::receivedBytes);
        borrower = new Borrower(storage, member, exchanges, wire);
        digests = new DigestWatch(storage, member, wire, exchanges, answers);
        scrub = new Scrub(
                storage,
                hole -> repair.fetch(hole, repair.survey(member.otherServers()).keySet()));
    }

    /** Each chore may block for seconds, so each has a thread. */
    public synchronized void start() {
        if (closed) {
            return;
        }
        nextScrubNanos = System.nanoTime() + Math.min(FIRST_SCRUB.toNanos(), scrubInterval.toNanos());
        repeat("orca-repair", GATE_TICK, () -> {
            leaveRoleIfInDoubt();
            gate.tick();
        });
        repeat("orca-zxids", SAVE_TICK, this::saveZxids);
        repeat("orca-digests", Divergence.INTERVAL, digests::compare);
        repeat("orca-scrub", Duration.ofMillis(500), () -> {
            gate.askIfNew();
            scrubIfDue();
        });
    }

    public Borrower borrower() {
        return borrower;
    }

    public ElectionGate gate() {
        return gate;
    }

    /** Takes a frame from the thread that reads an election connection. The data is for members alone. */
    public void receive(long server, byte[] frame) {
        if (member.otherServers().contains(server)) {
            exchanges.receive(server, frame);
        } else {
            LOG.debug("Ignoring a repair message from {}, which is not in the configuration", server);
        }
    }

    /** Adds the sentences that {@code mntr} shows only when there is something to say. */
    public void describe(Map<String, Object> vitals) {
        if (!storage.lastRepair().isEmpty()) {
            vitals.put("orca_last_repair", storage.lastRepair());
        }
        digests.reported().ifPresent(finding -> vitals.put("orca_diverged", finding));
    }

    /** A request that meets damage ends the role itself. A snapshot, a command or a loan does not. */
    private void leaveRoleIfInDoubt() {
        if (!member.looking()) {
            storage.doubt().ifPresent(member::leaveRole);
        }
    }

    private void saveZxids() throws IOException {
        member.noteDurable();
        if (++saveTicks % SAVE_TICKS_PER_FSYNC == 0) {
            storage.forceFlushedZxid();
            storage.lineage().save();
        } else {
            storage.lineage().write();
        }
    }

    private void scrubIfDue() throws IOException, InterruptedException {
        if (!member.looking() && (storage.takeSuspicion() || System.nanoTime() - nextScrubNanos >= 0)) {
            long generation = storage.generation();
            try {
                scrub.run(bytes -> LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(bytes) / SCRUB_BYTES_PER_SECOND));
                Optional<String> loss = scrub.takeLoss();
                if (loss.isPresent()) {
                    storage.distrust(loss.get(), generation);
                }
            } finally {
                nextScrubNanos = System.nanoTime() + scrubInterval.toNanos();
            }
        }
    }

    private void repeat(String name, Duration pause, Chore chore) {
        workers.add(Threads.repeat(name, pause.toNanos(), () -> {
            try {
                chore.run();
            } catch (InterruptedException e) {
                return Worker.DONE;
            } catch (IOException | RuntimeException e) {
                LOG.warn("{} failed and will run again", name, e);
            }
            return pause.toNanos();
        }));
    }

    @Override
    public synchronized void close() {
        closed = true;
        workers.forEach(Worker::abandon);
        exchanges.close();
    }
}
