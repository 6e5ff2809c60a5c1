package dev.orca.bench.scale;

import dev.orca.bench.emulator.Crowd;
import dev.orca.bench.emulator.Register;
import dev.orca.bench.result.ScaleCase;
import dev.orca.bench.result.ScaleRun;
import dev.orca.bench.system.LiveHeap;
import dev.orca.bench.system.Wait;
import dev.orca.ensemble.EnsembleException;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.apache.zookeeper.ZooKeeper;

/** One lineup at one size, through the plan's cases. */
final class Trial implements AutoCloseable {
    /** Among reads, and while the observers are away. */
    private static final int BACKGROUND_WRITES_PER_SECOND = 10;

    private static final Duration OUTAGE = Duration.ofSeconds(1);

    private final ScalePlan plan;
    private final Lineup lineup;
    private final int size;
    private final Voters voters;
    private final Register register;
    private final Crowd crowd;
    private Server leader;
    private Writer writer;
    private ZooKeeper bystander;

    Trial(ScalePlan plan, Lineup lineup, int size, Voters voters, Register register, Crowd crowd) {
        this.plan = plan;
        this.lineup = lineup;
        this.size = size;
        this.voters = voters;
        this.register = register;
        this.crowd = crowd;
        this.leader = voters.ensemble().awaitLeader();
        this.writer = new Writer(leader, register, lineup);
        this.bystander = leader.connect();
    }

    /** A case that does not finish is the last. */
    void run(Consumer<ScaleRun> results) throws IOException, InterruptedException {
        crowd.gather(plan.patience());
        readAmongWrites(plan.warmUp().dividedBy(4), plan.writesPerSecond());
        crowd.settle(plan.patience());
        for (ScaleCase next : ScaleCase.values()) {
            if (next == ScaleCase.OPENING || plan.cases().contains(next)) {
                voters.startAll();
                ScaleRun run = measure(next);
                results.accept(run);
                if (!run.mishaps().unfinished().isEmpty() || run.mishaps().elections() > 0) {
                    return;
                }
            }
        }
    }

    private void readAmongWrites(Duration time, int writesPerSecond) throws InterruptedException {
        crowd.startReading(plan.readsPerSecond());
        writer.writeFor(time, writesPerSecond);
        crowd.stopReading();
    }

    private ScaleRun measure(ScaleCase what) throws IOException, InterruptedException {
        List<Server> survivors = voters.ensemble().voters().stream()
                .filter(server -> what != ScaleCase.FAILURE || !server.equals(leader))
                .toList();
        Ledger before = new Ledger(survivors);
        long endedBefore = crowd.endedSessions();
        long wrongBefore = register.wrongValues();
        register.takeDeliveries();
        register.takeReads();
        crowd.takeLag();
        Map<Server, CpuMeter> meters = survivors.stream().collect(Collectors.toMap(server -> server, CpuMeter::new));
        long start = System.nanoTime();
        try (Probe probe = new Probe(survivors.stream().map(Server::pid).toList())) {
            String unfinished = "";
            double units = size;
            try {
                units = play(what, probe);
            } catch (IOException | EnsembleException e) {
                unfinished = String.valueOf(e.getMessage());
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            double cpuSeconds = Optional.ofNullable(meters.get(leader))
                    .map(CpuMeter::seconds)
                    .orElse(0.0);
            double lagMs = crowd.takeLag().toNanos() / 1e6;
            double longestStepMs = probe.longestStepMs();
            Histogram latencies = what == ScaleCase.READS ? register.takeReads() : register.takeDeliveries();
            boolean timed = what == ScaleCase.READS || what == ScaleCase.WRITES;
            boolean finished = unfinished.isEmpty();
            Ledger after = finished ? new Ledger(survivors) : before;
            ScaleRun.Mishaps mishaps = new ScaleRun.Mishaps(
                    Math.max(0, after.electionsSince(before) - (what == ScaleCase.FAILURE ? 1 : 0)),
                    after.leaseLapsesSince(before),
                    what == ScaleCase.EXPIRY ? 0 : crowd.endedSessions() - endedBefore,
                    register.wrongValues() - wrongBefore,
                    unfinished);
            int threads = leader.isRunning() ? probe.mostThreads(leader.pid()) : 0;
            return new ScaleRun(
                    lineup.name(),
                    size,
                    size * plan.sessionsEach(),
                    what,
                    seconds,
                    what == ScaleCase.READS ? Math.max(1, latencies.getTotalCount()) : units,
                    cpuSeconds,
                    finished ? LiveHeap.megabytes(leader.pid()) : 0,
                    threads,
                    longestStepMs,
                    timed ? latencies.getValueAtPercentile(99) / 1e6 : 0,
                    lagMs,
                    mishaps);
        }
    }

    /** Returns how many pieces of work there were. */
    private double play(ScaleCase what, Probe probe) throws IOException, InterruptedException {
        if (what == ScaleCase.FAILURE) {
            replaceLeader();
        }
        probe.askThrough(bystander);
        double eachForAll = (double) size * plan.sessionsEach() * size;
        double units = switch (what) {
            case OPENING -> {
                crowd.openSessions(plan.sessionsEach());
                yield eachForAll;
            }
            case IDLE -> {
                Thread.sleep(plan.duration().toMillis());
                yield size * (plan.duration().toMillis() / 1e3);
            }
            case WRITES -> (double) size * writer.writeFor(plan.duration(), plan.writesPerSecond());
            case READS -> {
                readAmongWrites(plan.duration(), BACKGROUND_WRITES_PER_SECOND);
                yield 0;
            }
            case REJOIN -> {
                Runnable mend = crowd.cutOff();
                writer.writeFor(OUTAGE, BACKGROUND_WRITES_PER_SECOND);
                mend.run();
                yield size;
            }
            case FAILURE -> {
                writer.write();
                yield size;
            }
            case EXPIRY -> {
                crowd.loseClients();
                Wait.until("the sessions to expire", plan.patience(), () -> crowd.liveSessions() == 0);
                writer.write();
                yield eachForAll;
            }
        };
        crowd.settle(plan.patience());
        return units;
    }

    private void replaceLeader() {
        leader.kill();
        Writer oldWriter = writer;
        ZooKeeper oldBystander = bystander;
        leader = voters.ensemble().awaitLeader();
        writer = new Writer(leader, register, lineup);
        bystander = leader.connect();
        oldWriter.close();
        Writer.hangUp(oldBystander);
    }

    @Override
    public void close() {
        writer.close();
        Writer.hangUp(bystander);
    }
}
