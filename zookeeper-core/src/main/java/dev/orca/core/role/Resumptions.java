package dev.orca.core.role;

import dev.orca.cad.ReadGate;
import dev.orca.core.Surroundings;
import dev.orca.core.Zxids;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Update;
import dev.orca.core.wire.SessionPackets;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes a session's move a barrier. The leader has changed the session's owner by the time of its verdict, so the old
 * connection can add nothing more. The client is answered once what that connection got proposed is applied here.
 * Without that, a lock recipe looks for the node of a create that got no answer, misses it, makes a second one, and
 * waits for ever behind its own first.
 *
 * <p>An Orca leader says which zxid that takes, so a session with nothing in flight waits for nobody else's writes.
 * Under any other, a resumed session waits as a {@code sync} does.
 */
public final class Resumptions {
    private static final long RENEW_NANOS = Duration.ofMillis(250).toNanos();

    private record Arrival(Resumption resumption, long stamp) {}

    /** @param durable must be durable first, so that no reply's header falls behind the client's own last write */
    private record Waiting(Resumption resumption, ReadGate.Wait until, long durable) {}

    private final Surroundings around;
    private final ReadGate gate;
    private final Lanes lanes;

    // By session: a client that tries again replaces its earlier attempt.
    private final Map<Long, Arrival> arrivals = new HashMap<>();
    private final Map<Long, Waiting> waiting = new LinkedHashMap<>();

    /** Negative, since it travels where ZooKeeper takes a positive number for a zxid. */
    private long stamp = Long.MIN_VALUE;

    private long renewAt;

    Resumptions(Surroundings around, ReadGate gate, Lanes lanes) {
        this.around = around;
        this.gate = gate;
        this.lanes = lanes;
    }

    /** Returns false for a connection that has closed, which must not take the place of the attempt that closed it. */
    public boolean arrived(Resumption resumption) {
        if (resumption.isClosed()) {
            return false;
        }
        arrivals.put(resumption.session(), new Arrival(resumption, ++stamp));
        return true;
    }

    /** Rises with each arrival. */
    public long stamp() {
        return stamp;
    }

    /** @param askedAt the {@link #stamp} of the question. Its zxid says nothing to a connection that arrived later. */
    public void judged(SessionPackets.Verdict verdict, long askedAt) {
        Arrival arrival = arrivals.remove(verdict.session());
        if (arrival == null) {
            return;
        }
        Resumption resumption = arrival.resumption();
        if (!verdict.valid()) {
            onLane(resumption, () -> resumption.answer(false));
        } else if (verdict.lastZxid().isPresent() && askedAt >= arrival.stamp()) {
            ReadGate.Wait applied = new ReadGate.Wait(0, verdict.lastZxid().getAsLong());
            waiting.put(verdict.session(), new Waiting(resumption, applied, resumption.presentedZxid()));
            gate.demand(resumption.presentedZxid());
        } else {
            waiting.put(verdict.session(), new Waiting(resumption, gate.admitBarrier(), 0));
        }
    }

    /** Answers those whose wait is over, and keeps the sessions of the others alive. */
    void answerReady() {
        if (waiting.isEmpty()) {
            return;
        }
        long now = around.host().nanos();
        boolean renew = now >= renewAt;
        if (renew) {
            renewAt = now + RENEW_NANOS;
        }
        for (Waiting next : List.copyOf(waiting.values())) {
            Resumption resumption = next.resumption();
            if (resumption.isClosed()) {
                waiting.remove(resumption.session());
            } else if (gate.ready(next.until()) && gate.durable() >= next.durable()) {
                waiting.remove(resumption.session());
                answer(resumption);
            } else if (renew) {
                resumption.renew();
            }
        }
    }

    /** A session that went on after a lost write could leave its later writes without its earlier ones. */
    private void answer(Resumption resumption) {
        if (around.database().lostRanges().discards(resumption.presentedZxid())) {
            around.host()
                    .warn("Session 0x%x expires, because its write %s was lost"
                            .formatted(resumption.session(), Zxids.hex(resumption.presentedZxid())));
            onLane(resumption, resumption::expire);
        } else {
            onLane(resumption, () -> resumption.answer(true));
        }
    }

    private void onLane(Resumption resumption, Runnable work) {
        lanes.tell(new Update.Task(resumption.lane(), work));
    }
}
