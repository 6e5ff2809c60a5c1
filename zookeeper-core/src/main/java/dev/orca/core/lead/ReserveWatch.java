package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Feeding;
import dev.orca.cad.Reserve;
import dev.orca.core.Zxids;
import dev.orca.core.role.Condition;
import dev.orca.core.role.Pipeline;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** A broadcast's care for its witnesses: moves the floor, and says how long their reserves last. */
final class ReserveWatch {
    private static final long SAMPLE_NANOS = Duration.ofSeconds(1).toNanos();

    /** The rate of writes is an average over about this many samples. */
    private static final int SAMPLES = 30;

    private final Epoch epoch;
    private final Pipeline pipeline;
    private final Coordinator coordinator;
    private final Feeding feeding;
    private final Proposer proposer;

    private boolean watching;
    private boolean full;
    private long sampledAt;
    private long sampledBytes;
    private int samples;
    private double bytesPerSecond;

    ReserveWatch(Epoch epoch, Pipeline pipeline, Coordinator coordinator, Proposer proposer) {
        this.epoch = epoch;
        this.pipeline = pipeline;
        this.coordinator = coordinator;
        this.feeding = coordinator.feeding();
        this.proposer = proposer;
    }

    /** Call it between the decision and the sending. */
    void advance() {
        boolean votes = epoch.membership().witnessVotes();
        watching |= votes || feeding.hasWitnesses();
        if (!watching) {
            return;
        }
        Floor floor = epoch.floor();
        floor.raise(coordinator.floor());
        long forVoters = votes ? floor.zxid() : Zxids.NONE;
        pipeline.floorIs(forVoters);
        epoch.feeds().ration(feeding, floor.zxid(), forVoters);
        sample(epoch.around().host().nanos());
        if (full != (feeding.room(0) != Reserve.Room.WRITES)) {
            full = !full;
            epoch.around()
                    .self()
                    .showWaiting(full ? waysOut(feeding.fullest().orElseThrow().getKey()) : null);
        }
    }

    private void sample(long now) {
        if (now - sampledAt >= SAMPLE_NANOS) {
            if (sampledAt != 0) {
                double recent = (proposer.proposedBytes() - sampledBytes) * 1e9 / (now - sampledAt);
                samples = Math.min(SAMPLES, samples + 1);
                bytesPerSecond += (recent - bytesPerSecond) / samples;
            }
            sampledAt = now;
            sampledBytes = proposer.proposedBytes();
        }
    }

    private static String waysOut(long witness) {
        return "Writes wait, because the reserve of witness " + witness
                + " is full. Nothing is lost. Bring a data voter"
                + " back, replace one with `orca member replace`, or restart the witness with a higher"
                + " orca.witnessReserveMb";
    }

    Optional<Condition.Holding> holding() {
        return feeding.fullest()
                .map(witness -> new Condition.Holding(witness.getValue(), feeding.feeds(witness.getKey())));
    }

    OptionalLong secondsLeft() {
        Optional<Long> bytes =
                feeding.fullest().map(witness -> witness.getValue().bytesForWrites());
        return bytes.isEmpty() || (bytesPerSecond < 1 && bytes.get() > 0)
                ? OptionalLong.empty()
                : OptionalLong.of((long) (bytes.get() / Math.max(1, bytesPerSecond)));
    }
}
