package dev.orca.bench.scale;

import dev.orca.bench.emulator.Crowd;
import dev.orca.bench.emulator.Register;
import dev.orca.bench.system.Wait;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Compares what a few emulated observers cost a leader with what as many real ones do, on the same running voters. */
public final class TrustCheck {
    public static final int OBSERVERS = 4;

    private static final double TOLERANCE = 0.15;

    /** Enough for the observers' share to stand well above the kernel's unit of CPU time. */
    private static final int WRITES_PER_SECOND = 1000;

    /** Short, so that a leader soon gives up on observers that are paused. */
    private static final Duration TICK = Duration.ofMillis(400);

    /** A machine's speed drifts by more than the observers cost, so the kinds take many short turns. */
    private static final int ROUNDS = 10;

    /** The leader's CPU time for each write, in microseconds. */
    public record Costs(double alone, double withReal, double withEmulated) {
        /** Of what the observers add. Beside the whole cost, even observers that cost nothing could look close. */
        private double deviation() {
            return (withEmulated - alone) / (withReal - alone) - 1;
        }

        public boolean agree() {
            return Math.abs(deviation()) <= TOLERANCE;
        }

        public String describe() {
            return String.format(
                    Locale.ROOT,
                    "a write costs the leader %.0f us alone, %.0f with %d real observers, and %.0f with as many emulated. That is off by %+.1f%%, and their own share by %+.1f%%, which is %s",
                    alone,
                    withReal,
                    OBSERVERS,
                    withEmulated,
                    100 * (withEmulated / withReal - 1),
                    100 * deviation(),
                    agree() ? "close enough" : "TOO FAR APART");
        }
    }

    private final ScalePlan plan;
    private final Lineup lineup;
    private final Register register = new Register();

    public TrustCheck(ScalePlan plan, Lineup lineup) {
        this.plan = plan;
        this.lineup = lineup;
    }

    public Costs run() throws IOException, InterruptedException {
        try (Cores cores = new Cores();
                Voters voters = Voters.start(lineup, plan, cores, OBSERVERS, OBSERVERS, TICK)) {
            cores.pinEmulator();
            // The real observers inherit the emulator's processors.
            Server leader = voters.ensemble().start().awaitLeader();
            Ballast ballast = new Ballast(cores.emulator().size());
            try (ballast;
                    Writer writer = new Writer(leader, register, lineup);
                    Crowd crowd = new Crowd(
                            voters.venue(), OBSERVERS, cores.emulator().size(), register)) {
                crowd.gather(plan.patience());
                writer.writeFor(plan.warmUp(), WRITES_PER_SECOND);
                return takeTurns(voters.ensemble().observers(), crowd, writer, leader);
            }
        }
    }

    private Costs takeTurns(List<Server> real, Crowd emulated, Writer writer, Server leader)
            throws IOException, InterruptedException {
        double alone = 0;
        double withReal = 0;
        double withEmulated = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Runnable mend = emulated.cutOff();
            real.forEach(Server::resume);
            withReal += costWith(OBSERVERS, writer, leader);
            real.forEach(Server::pause);
            alone += costWith(0, writer, leader);
            mend.run();
            emulated.settle(plan.patience());
            withEmulated += costWith(OBSERVERS, writer, leader);
        }
        return new Costs(alone / ROUNDS, withReal / ROUNDS, withEmulated / ROUNDS);
    }

    private double costWith(int observers, Writer writer, Server leader) throws IOException, InterruptedException {
        Duration turn = plan.duration().dividedBy(4);
        Wait.until(observers + " observers", plan.patience(), () -> {
            writer.writeFor(turn.dividedBy(8), WRITES_PER_SECOND);
            return leader.metric("zk_synced_observers") == observers;
        });
        writer.writeFor(turn.dividedBy(4), WRITES_PER_SECOND);
        CpuMeter meter = new CpuMeter(leader);
        long writes = writer.writeFor(turn, WRITES_PER_SECOND);
        return 1e6 * meter.seconds() / writes;
    }
}
