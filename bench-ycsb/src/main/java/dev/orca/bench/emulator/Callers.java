package dev.orca.bench.emulator;

import dev.orca.cad.Footprint;
import dev.orca.cad.Question;
import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadRule;
import dev.orca.core.Commit;
import dev.orca.core.Version;
import dev.orca.core.lane.Call;
import dev.orca.core.lane.Lane;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Submission;
import dev.orca.core.role.Resumption;
import dev.orca.core.role.ServingRole;
import dev.orca.server.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The clients of one emulated observer during one role. They enter through its lane, without sockets. Owned by its loop. */
final class Callers implements Lane.Clients, Lane.Upstream {
    private static final int SESSIONS_PER_EPHEMERAL = 10;

    private record Held(long reveals, Runnable reply) {}

    private final Engine engine;
    private final HollowTree tree;
    private final Residents residents;
    private final Register register;
    private final ReadGate gate;
    private final Lane lane;
    private final List<Held> held = new ArrayList<>();
    private final AtomicInteger unanswered = new AtomicInteger();
    private @Nullable ServingRole role;
    private volatile boolean admitted;

    Callers(Engine engine, ReadRule reads, HollowTree tree, Residents residents, Register register) {
        this.engine = engine;
        this.tree = tree;
        this.residents = residents;
        this.register = register;
        this.gate = new ReadGate(reads, false, tree.lastZxid());
        this.lane = new Lane(Lane.HOME, gate, engine, this, this);
    }

    Lanes lanes() {
        return new Lanes(lane, null, tree::version);
    }

    /** The role serves, and every session comes back. */
    void admit(ServingRole serving) {
        role = serving;
        for (long session : residents.live()) {
            unanswered.incrementAndGet();
            serving.resume(new Return(session, tree.lastZxid()));
        }
        admitted = true;
    }

    /** Any thread may ask. */
    boolean areAllAnswered() {
        return admitted && !engine.stopped() && unanswered.get() == 0;
    }

    /** Any thread may call this. */
    void post(Engine.Step step) {
        engine.execute(() -> {
            if (admitted) {
                step.run();
            }
        });
    }

    /** One after another, until there have been that many. */
    void openSessions(int wanted) {
        if (residents.opened() >= wanted) {
            return;
        }
        long session = residents.next();
        Engine.Step next = () -> {
            residents.nextIsOpen();
            openSessions(wanted);
        };
        Engine.Step create = () -> lane.write(SessionWrite.createEphemeral(session, () -> engine.post(next)));
        boolean ownsNode = residents.opened() % SESSIONS_PER_EPHEMERAL == 0;
        lane.write(SessionWrite.open(session, () -> engine.post(ownsNode ? create : next)));
    }

    /** Where reads are local, a client must {@code sync} first to get the same promise. */
    void read() {
        unanswered.incrementAndGet();
        lane.read(new Reading(register.promised(), System.nanoTime()));
    }

    @Override
    public void release() {
        held.removeIf(reply -> {
            boolean due = reply.reveals() <= gate.durable();
            if (due) {
                reply.reply().run();
            }
            return due;
        });
    }

    @Override
    public void submit(Submission submission) {
        Objects.requireNonNull(role).submit(submission);
    }

    @Override
    public void needs(int number, Question question, long demand) {
        Objects.requireNonNull(role).needs(number, question, demand);
    }

    @Override
    public void fireWatches(long zxid, Commit commit) {}

    @Override
    public void show(Version version) {}

    private final class Reading implements Call.Read {
        private final long promised;
        private final long startNanos;

        Reading(long promised, long startNanos) {
            this.promised = promised;
            this.startNanos = startNanos;
        }

        @Override
        public Object client() {
            return this;
        }

        @Override
        public boolean isBarrier() {
            return !gate.gated();
        }

        @Override
        public Footprint footprint() {
            return HollowTree.REGISTER;
        }

        @Override
        public void run(long reveals, boolean waited) {
            long shown = tree.value();
            gate.demand(reveals);
            held.add(new Held(reveals, () -> {
                register.read(shown, promised, startNanos);
                unanswered.decrementAndGet();
            }));
        }
    }

    private final class Return implements Resumption {
        private final long session;
        private final long presentedZxid;

        Return(long session, long presentedZxid) {
            this.session = session;
            this.presentedZxid = presentedZxid;
        }

        @Override
        public void answer(boolean valid) {
            if (!valid) {
                residents.ended(session);
            }
            unanswered.decrementAndGet();
        }

        @Override
        public void expire() {
            answer(false);
        }

        @Override
        public int lane() {
            return Lane.HOME;
        }

        @Override
        public long session() {
            return session;
        }

        @Override
        public int timeoutMillis() {
            return Residents.TIMEOUT_MS;
        }

        @Override
        public long presentedZxid() {
            return presentedZxid;
        }

        @Override
        public Optional<Boolean> localVerdict() {
            return Optional.empty();
        }

        @Override
        public boolean isClosed() {
            return false;
        }

        @Override
        public void renew() {}
    }
}
