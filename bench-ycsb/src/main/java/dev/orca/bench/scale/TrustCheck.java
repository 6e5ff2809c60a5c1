package dev.orca.bench.scale;

import dev.orca.bench.emulator.Crowd;
import dev.orca.bench.emulator.Register;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.Locale;

/** Compares what a few emulated observers cost a leader with what as many real ones do, on the same running voters. */
public final class TrustCheck {
    public static final int OBSERVERS = 4;

    private static final double TOLERANCE = 0.15;

    /** Enough for the observers' share to stand well above the kernel's unit of CPU time. */
    private static final int WRITES_PER_SECOND = 1000;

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
                    "a write costs the leader %.0f us alone, %.0f with %d real observers, and %.0f with as many emulated, whose share is off by %+.1f%%, which is %s",
                    alone,
                    withReal,
                    OBSERVERS,
                    withEmulated,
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

    /** The order is symmetrical, so that a machine whose speed drifts favours neither kind. */
    public Costs run() throws IOException, InterruptedException {
        try (Cores cores = new Cores();
                Voters voters = Voters.start(lineup, plan, cores, OBSERVERS, OBSERVERS)) {
            cores.pinEmulator();
            Ensemble ensemble = voters.ensemble();
            Server leader = ensemble.awaitLeader();
            try (Writer writer = new Writer(leader, register, lineup)) {
                withEmulated(voters, writer, leader);
                writer.writeFor(plan.warmUp(), WRITES_PER_SECOND);
                double alone = cost(writer, leader);
                double emulated = withEmulated(voters, writer, leader);
                // They inherit the emulator's processors.
                ensemble.start();
                writer.writeFor(plan.warmUp(), WRITES_PER_SECOND);
                double real = cost(writer, leader) + cost(writer, leader);
                ensemble.kill(ensemble.observers());
                emulated += withEmulated(voters, writer, leader);
                alone += cost(writer, leader);
                return new Costs(alone / 2, real / 2, emulated / 2);
            }
        }
    }

    private double withEmulated(Voters voters, Writer writer, Server leader) throws IOException, InterruptedException {
        try (Crowd crowd = new Crowd(voters.venue(), OBSERVERS, 1, register)) {
            crowd.gather(plan.patience());
            writer.writeFor(plan.warmUp().dividedBy(4), WRITES_PER_SECOND);
            double cost = cost(writer, leader);
            crowd.settle(plan.patience());
            return cost;
        }
    }

    private double cost(Writer writer, Server leader) throws InterruptedException {
        CpuMeter meter = new CpuMeter(leader);
        long writes = writer.writeFor(plan.duration(), WRITES_PER_SECOND);
        return 1e6 * meter.seconds() / writes;
    }
}
