package dev.orca.core.lane;

import dev.orca.cad.Footprint;
import dev.orca.cad.Mode;
import dev.orca.cad.Question;
import dev.orca.cad.ReadGate;
import dev.orca.core.Commit;
import dev.orca.core.Invariant;
import dev.orca.core.Time;
import dev.orca.core.Version;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Runs the requests of one loop's clients, in the order of each connection. Writes go to the core at once, also from
 * behind a read that waits. Owned by that loop.
 */
public final class Lane {
    /** The number of the lane on the core's thread. */
    public static final int HOME = 0;

    /** The core, as a lane sees it. */
    public interface Upstream {
        void submit(Submission submission);

        /** Clients of this lane wait for the answer to a question, or for a zxid to be durable. */
        void needs(int lane, Question question, long demand);
    }

    /** The loop's connections. The home lane's watches and version are the tree's own, so it calls only the last. */
    public interface Clients {
        void fireWatches(long zxid, Commit commit);

        void show(Version version);

        /** Lets go of the replies and events that the gate's durable index now covers. */
        void release();
    }

    /** A write has no footprint here, and waits for its commit. */
    private record Queued(Call call, Footprint footprint, ReadGate.Wait until) {}

    /** A connection's unanswered requests. Their number is bounded by {@code globalOutstandingLimit}. */
    private static final class Backlog {
        final Object client;
        final ArrayDeque<Queued> queue = new ArrayDeque<>(4);
        int reads;
        long lastWrite;

        Backlog(Object client) {
            this.client = client;
        }
    }

    private final int number;
    private final ReadGate gate;
    private final Time time;
    private final Upstream upstream;
    private final Clients clients;
    private final Map<Object, Backlog> backlogs = new HashMap<>();

    /** Those that start with a read. */
    private final Set<Backlog> blocked = new LinkedHashSet<>();

    private Mode mode = Mode.STOCK;
    private long leaseEndWallMillis;
    private long askedTicket;
    private long demanded;

    public Lane(int number, ReadGate gate, Time time, Upstream upstream, Clients clients) {
        this.number = number;
        this.gate = gate;
        this.time = time;
        this.upstream = upstream;
        this.clients = clients;
    }

    /** The lane must have taken all that was published when the read arrived. */
    public void read(Call.Read read) {
        Footprint footprint = Footprint.NOTHING;
        ReadGate.Wait wait = ReadGate.Wait.NONE;
        if (read.isBarrier()) {
            wait = gate.admitBarrier();
        } else if (gate.gated()) {
            footprint = read.footprint();
            wait = gate.admit(footprint, time.wallMillis() < leaseEndWallMillis ? time.nanos() : Long.MAX_VALUE);
        }
        Backlog backlog = backlogs.isEmpty() ? null : backlogs.get(read.client());
        if (backlog == null && gate.ready(wait)) {
            run(read, footprint, wait, 0);
        } else {
            if (backlog == null) {
                backlog = new Backlog(read.client());
                backlogs.put(read.client(), backlog);
                blocked.add(backlog);
            }
            backlog.queue.add(new Queued(read, footprint, wait));
            backlog.reads++;
        }
        tellNeeds();
    }

    public void write(Call.Change write) {
        Backlog backlog = backlogs.computeIfAbsent(write.client(), Backlog::new);
        backlog.queue.add(new Queued(write, Footprint.NOTHING, ReadGate.Wait.NONE));
        upstream.submit(new Submission(number, write, backlog.reads > 0));
    }

    public boolean hasUnanswered(Object client) {
        return backlogs.containsKey(client);
    }

    /** The mode in force. */
    public Mode mode() {
        return mode;
    }

    /** Takes what the core has published in one go. */
    public void follow(List<Update> batch) {
        for (Update update : batch) {
            take(update);
        }
        serve();
    }

    void take(Update update) {
        if (update instanceof Update.Received received) {
            gate.received(received.zxid(), received.touched());
        } else if (update instanceof Update.Applied applied) {
            gate.applying(applied.zxid());
            clients.fireWatches(applied.zxid(), applied.commit());
            if (applied.own() != null && applied.own().lane() == number) {
                answer(applied.own(), applied.zxid(), applied.commit(), applied.onceDurable());
            }
        } else if (update instanceof Update.Shown shown) {
            clients.show(shown.version());
        } else if (update instanceof Update.Durable durable) {
            gate.durableThrough(durable.zxid());
        } else if (update instanceof Update.Lease lease) {
            gate.leaseEndsAt(lease.endNanos());
            leaseEndWallMillis = lease.endWallMillis();
        } else if (update instanceof Update.InForce inForce) {
            mode = inForce.mode();
        } else {
            takeIfOwn(update);
        }
    }

    private void takeIfOwn(Update update) {
        if (update instanceof Update.Overtaking next && next.own().lane() == number) {
            runReadsBefore(next.own());
        } else if (update instanceof Update.Dropped dropped && dropped.own().lane() == number) {
            drop(dropped.own().write());
        } else if (update instanceof Update.Answered answered && answered.lane() == number) {
            gate.answered(answered.ticket());
        } else if (update instanceof Update.Task task && task.lane() == number) {
            task.work().run();
        }
    }

    ReadGate gate() {
        return gate;
    }

    /** They may stop waiting: the write was proposed after they arrived, so the tree has all that anyone saw by then. */
    void runReadsBefore(Submission own) {
        Backlog backlog = backlogOf(own.write());
        while (backlog.queue.element().call() instanceof Call.Read) {
            runFirst(backlog, gate.applied());
        }
    }

    @SuppressWarnings("ReferenceEquality") // The core hands back the very object that was queued.
    void answer(Submission own, long zxid, Commit commit, boolean onceDurable) {
        Backlog backlog = backlogOf(own.write());
        Invariant.check(backlog.queue.remove().call() == own.write(), "a connection's writes commit in order");
        backlog.lastWrite = zxid;
        own.write().answer(commit, onceDurable);
        review(backlog);
    }

    private void drop(Call.Change write) {
        Backlog backlog = backlogOf(write);
        backlog.queue.removeIf(queued -> queued.call().equals(write));
        write.drop();
        review(backlog);
    }

    private Backlog backlogOf(Call call) {
        return Objects.requireNonNull(backlogs.get(call.client()), "a write is queued until it is answered");
    }

    private void review(Backlog backlog) {
        Queued next = backlog.queue.peek();
        if (next == null) {
            backlogs.remove(backlog.client);
        }
        if (next != null && next.call() instanceof Call.Read) {
            blocked.add(backlog);
        } else if (!blocked.isEmpty()) {
            blocked.remove(backlog);
        }
    }

    /** Runs the reads and releases the replies that no longer have to wait. */
    void serve() {
        if (!blocked.isEmpty()) {
            for (Backlog backlog : List.copyOf(blocked)) {
                runReady(backlog);
            }
        }
        clients.release();
        tellNeeds();
    }

    private void runReady(Backlog backlog) {
        for (Queued next = backlog.queue.peek();
                next != null && next.call() instanceof Call.Read && gate.ready(next.until());
                next = backlog.queue.peek()) {
            runFirst(backlog, backlog.lastWrite);
        }
        review(backlog);
    }

    private void runFirst(Backlog backlog, long unconfirmed) {
        Queued first = backlog.queue.remove();
        backlog.reads--;
        run((Call.Read) first.call(), first.footprint(), first.until(), unconfirmed);
    }

    /** @param unconfirmed for a sync, the newest write before it that the leader's answer may not cover */
    private void run(Call.Read read, Footprint footprint, ReadGate.Wait waited, long unconfirmed) {
        read.run(read.isBarrier() ? unconfirmed : gate.hold(footprint), waited.zxid() != 0);
    }

    private void tellNeeds() {
        Question question = gate.question();
        if (question.ticket() > askedTicket || gate.demand() > Math.max(demanded, gate.durable())) {
            askedTicket = question.ticket();
            demanded = gate.demand();
            upstream.needs(number, question, demanded);
        }
    }
}
