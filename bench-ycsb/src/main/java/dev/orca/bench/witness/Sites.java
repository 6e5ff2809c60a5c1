package dev.orca.bench.witness;

import dev.orca.bench.store.ZooKeeperStore;
import dev.orca.bench.system.Clients;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.JvmPreset;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A running lineup, with delays between its sites. Owned by the thread that measures. */
final class Sites implements AutoCloseable {
    static final int FSYNC_MS = 2;
    static final int WITNESS_HEAP_MB = 64;
    static final Duration NEAR_ROUND_TRIP = Duration.ofMillis(2);
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Lineup lineup;
    private final Ensemble ensemble;

    private Sites(Lineup lineup, Ensemble ensemble) {
        this.lineup = lineup;
        this.ensemble = ensemble;
    }

    static Sites start(Lineup lineup, WitnessPlan plan, int heapMb, Map<String, Integer> config) {
        int witnesses = lineup.witness() ? 1 : 0;
        EnsembleBuilder builder = Ensemble.builder()
                .voters(2 * lineup.perSite() + 1 - witnesses)
                .witnesses(witnesses)
                .flavor(lineup.flavor())
                .allow(Fault.NETWORK)
                .timeout(PATIENCE)
                .fsyncDelay(Duration.ofMillis(FSYNC_MS))
                .jvm(JvmPreset.PLAIN)
                .jvmOptions(plan.jvmOptions().toArray(String[]::new))
                .eachServer(server -> server.setHeapMb(server.isWitness() ? WITNESS_HEAP_MB : heapMb));
        config.forEach(builder::config);
        Sites sites = new Sites(lineup, builder.start());
        try {
            sites.restore(plan.farRoundTrip());
            return sites;
        } catch (RuntimeException e) {
            sites.close();
            throw e;
        }
    }

    Ensemble ensemble() {
        return ensemble;
    }

    /** The voter at the third site. */
    Server tieBreaker() {
        return ensemble.server(ensemble.servers().size());
    }

    List<Server> atBothSites() {
        return ensemble.servers().subList(0, 2 * lineup.perSite());
    }

    /** The leader's site, or the other. */
    List<Server> site(boolean leaders) {
        List<Server> first = atBothSites().subList(0, lineup.perSite());
        boolean wantsFirst = first.contains(ensemble.awaitLeader()) == leaders;
        return wantsFirst ? first : atBothSites().subList(lineup.perSite(), 2 * lineup.perSite());
    }

    /** Brings all servers back. A full tie-breaker gives up the lead, so that every lineup starts alike. */
    void restore(Duration toThirdSite) {
        ensemble.network().heal();
        ensemble.start();
        while (ensemble.awaitLeader().equals(tieBreaker())) {
            tieBreaker().kill();
            ensemble.awaitServing();
            ensemble.awaitLeader();
            ensemble.start();
        }
        for (Server from : site(true)) {
            for (Server to : site(false)) {
                ensemble.network().setDelay(from, to, NEAR_ROUND_TRIP.dividedBy(2));
                ensemble.network().setDelay(to, from, NEAR_ROUND_TRIP.dividedBy(2));
            }
        }
        moveThirdSite(toThirdSite);
        lineup.flavor().mode().ifPresentOrElse(ensemble::awaitMode, ensemble::awaitServing);
    }

    void moveThirdSite(Duration roundTrip) {
        ensemble.network().setDelay(tieBreaker(), roundTrip.dividedBy(2));
    }

    /** They take turns over these servers. */
    static Clients connect(List<Server> servers, int count) throws IOException, InterruptedException {
        return Clients.open(
                index -> ZooKeeperStore.connect(
                        servers.get(index % servers.size()).address(), "", PATIENCE),
                count,
                0);
    }

    void requireNoExit() throws IOException {
        for (Server server : ensemble.servers()) {
            if (server.failure().isPresent()) {
                throw new IOException(server.failure().orElseThrow());
            }
        }
    }

    @Override
    public void close() {
        ensemble.close();
    }
}
