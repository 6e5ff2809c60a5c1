package dev.orca.bench.measure;

import dev.orca.bench.load.ClosedLoop;
import dev.orca.bench.load.Tally;
import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Findings.Moment;
import dev.orca.bench.system.Clients;
import dev.orca.bench.system.LocalZooKeeper;
import dev.orca.bench.system.Wait;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Throughput and SAUCR's state while followers are killed one by one, down to a bare majority, and then return. The
 * clients are on the servers that stay, so no request may fail.
 */
public final class Timeline {
    private static final Duration SAMPLE = Duration.ofMillis(500);
    private static final Duration REJOIN_PATIENCE = Duration.ofMinutes(2);

    private final LocalZooKeeper servers;
    private final Findings findings;
    private final Server leader;
    private final Tally tally = new Tally();
    private long startNanos;
    private long sampledNanos;
    private long sampledOperations;
    private int serversUp;

    public Timeline(LocalZooKeeper servers, Findings findings) {
        this.servers = servers;
        this.findings = findings;
        this.leader = servers.ensemble().awaitLeader();
        this.serversUp = servers.ensemble().running().size();
    }

    /** @param phase how long each number of servers lasts */
    public void run(Task task, int clientCount, boolean toLeader, Duration phase)
            throws IOException, InterruptedException {
        List<Server> victims = servers.ensemble().running().stream()
                .filter(server -> !server.equals(leader))
                .limit((serversUp - 1) / 2)
                .toList();
        List<Server> staying = servers.ensemble().running().stream()
                .filter(server -> !victims.contains(server))
                .toList();
        Task loop = task.closedLoop();
        try (Clients clients = Clients.open(
                index -> servers.connectBeside(staying.get(index % staying.size()), toLeader), clientCount, 0)) {
            startNanos = System.nanoTime();
            sampledNanos = startNanos;
            ClosedLoop load = ClosedLoop.start(
                    clients.active(),
                    loop.load().inFlight(),
                    servers.dataset().operations(loop.workload(), loop.load().readFirst()),
                    tally);
            try {
                failAndReturn(victims, phase);
            } finally {
                load.stop();
            }
        }
        findings.addErrors(tally.errors());
    }

    private void failAndReturn(List<Server> victims, Duration phase) throws IOException, InterruptedException {
        sampleFor(phase);
        for (Server victim : victims) {
            victim.kill();
            serversUp--;
            sampleFor(phase);
        }
        for (Server victim : victims) {
            victim.start();
            Wait.until(victim + " to rejoin", REJOIN_PATIENCE, () -> {
                sampleFor(SAMPLE);
                return victim.role().isServing();
            });
            serversUp++;
            sampleFor(phase);
        }
    }

    private void sampleFor(Duration length) throws InterruptedException {
        long from = System.nanoTime();
        while (System.nanoTime() - from < length.toNanos()) {
            Thread.sleep(SAMPLE.toMillis());
            long now = System.nanoTime();
            long operations = tally.operations();
            findings.timeline()
                    .add(new Moment(
                            (now - startNanos) / 1e9,
                            (operations - sampledOperations) * 1e9 / (now - sampledNanos),
                            serversUp,
                            leader.flavor().isOrca() ? leader.mntr().get("zk_orca_saucr_state") : null));
            sampledNanos = now;
            sampledOperations = operations;
        }
    }
}
