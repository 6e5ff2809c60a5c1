package dev.orca.server.replica;

import dev.orca.cad.Mode;
import dev.orca.cad.Roster;
import dev.orca.cad.WriteRule;
import dev.orca.core.role.Condition;
import dev.orca.saucr.Standing;
import dev.orca.server.config.OrcaConfig;
import dev.orca.server.repair.Healer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.zookeeper.metrics.MetricsContext;
import org.apache.zookeeper.server.ServerMetrics;

/** Orca's metrics, under the names that {@code mntr} prints after {@code zk_}. */
public final class Vitals {
    private static final List<String> GAUGES = List.of(
            "orca_mode_as_configured",
            "orca_active_member",
            "orca_lease_lapses",
            "orca_active_set_size",
            "orca_applied_zxid",
            "orca_persisted_zxid",
            "orca_durable_zxid",
            "orca_reads",
            "orca_reads_held",
            "orca_saucr_fast",
            "orca_recovering",
            "orca_removal_ms",
            "orca_repairs",
            "orca_queries",
            "orca_queries_indexed",
            "orca_indexes_ready",
            "orca_indexes_failing",
            "orca_index_bytes",
            "orca_witness",
            "orca_floor_zxid",
            "orca_witness_fed",
            "orca_witness_needed",
            "orca_reserve_used_bytes",
            "orca_reserve_limit_bytes",
            "orca_reserve_seconds");
    /** In {@code mntr} a sentence, and to the metrics provider zero or one. */
    private static final String WAITING = "orca_waiting";

    private Vitals() {}

    public static Map<String, Object> of(Replica replica) {
        return Optional.ofNullable(replica.tenure())
                .flatMap(Tenure::condition)
                .map(condition -> inRole(replica, condition))
                .orElseGet(() -> betweenRoles(replica));
    }

    /** For a server that is built from ZooKeeper's own parts. It forces each write, which keeps the promise of any mode. */
    public static Map<String, Object> standalone() {
        Map<String, Object> vitals = new LinkedHashMap<>();
        Mode configured = OrcaConfig.fromSystemProperties().mode();
        putMode(vitals, configured, configured, "");
        return vitals;
    }

    public static void register(Replica replica) {
        MetricsContext root = ServerMetrics.getMetrics().getMetricsProvider().getRootContext();
        for (String name : GAUGES) {
            root.registerGauge(name, () -> (Number) of(replica).get(name));
        }
        root.registerGauge(WAITING, () -> replica.waiting() == null ? 0 : 1);
    }

    public static void unregister() {
        MetricsContext root = ServerMetrics.getMetrics().getMetricsProvider().getRootContext();
        GAUGES.forEach(root::unregisterGauge);
        root.unregisterGauge(WAITING);
    }

    /** Why the mode in force is not the one configured. */
    public static String modeReason(Replica replica) {
        Set<Long> voters = replica.peer().voters();
        Roster roster = replica.roster().get();
        long leader = replica.peer().leader();
        return roster.obstacle(replica.config().mode().writes(), voters)
                .orElse(leader < 0 ? "there is no leader" : "the leader, server " + leader + ", does not run it");
    }

    private static Map<String, Object> betweenRoles(Replica replica) {
        Mode configured = replica.config().mode();
        WriteRule writes = replica.roster()
                .get()
                .writesInForce(configured.writes(), replica.peer().voters());
        Map<String, Object> vitals = common(replica, new Mode(writes, configured.reads()));
        long zxid = replica.storage().database().getDataTreeLastProcessedZxid();
        putProgress(vitals, false, zxid, zxid, 0);
        return vitals;
    }

    private static Map<String, Object> inRole(Replica replica, Condition role) {
        Map<String, Object> vitals = common(replica, role.mode());
        putProgress(vitals, role.leased(), role.applied(), role.persisted(), role.durable());
        vitals.put("orca_lease_lapses", role.leaseLapses());
        role.holding().ifPresent(holding -> {
            vitals.put("orca_witness_fed", holding.fed() ? 1 : 0);
            vitals.put("orca_reserve_used_bytes", holding.reserve().usedBytes());
            vitals.put("orca_reserve_limit_bytes", holding.reserve().limitBytes());
        });
        role.lead().ifPresent(lead -> {
            vitals.put("orca_active_set_size", lead.activeSetSize());
            if (role.holding().isPresent()) {
                vitals.put("orca_witness_needed", lead.needsWitness() ? 1 : 0);
            }
            lead.reserveSeconds().ifPresent(seconds -> vitals.put("orca_reserve_seconds", seconds));
            if (replica.config().mode().writes() == WriteRule.SAUCR) {
                vitals.put("orca_saucr_state", lead.commitsFromMemory() ? "fast" : "slow");
                vitals.put("orca_saucr_fast", lead.commitsFromMemory() ? 1 : 0);
            }
        });
        return vitals;
    }

    private static Map<String, Object> common(Replica replica, Mode inForce) {
        Map<String, Object> vitals = new LinkedHashMap<>();
        putMode(vitals, inForce, replica.config().mode(), modeReason(replica));
        if (replica.peer().id() != Standalone.ID) {
            vitals.put("orca_server_id", replica.peer().id());
        }
        vitals.put("orca_reads", replica.readCounts().all().sum());
        vitals.put("orca_reads_held", replica.readCounts().held().sum());
        vitals.put("orca_recovering", replica.recovery().standing() == Standing.RECOVERING ? 1 : 0);
        vitals.put("orca_removal_ms", replica.leases().removalNanos() / 1_000_000);
        vitals.put("orca_repairs", replica.storage().repairs());
        replica.queries().describe(vitals);
        putWitnesses(vitals, replica);
        Healer healer = replica.healer();
        if (healer != null) {
            healer.describe(vitals);
        }
        String waiting = replica.waiting();
        if (waiting != null) {
            vitals.put(WAITING, waiting);
        }
        return vitals;
    }

    private static void putWitnesses(Map<String, Object> vitals, Replica replica) {
        vitals.put("orca_witness", replica.config().witness() ? 1 : 0);
        Set<Long> witnesses = new TreeSet<>(replica.roster().get().witnesses());
        witnesses.retainAll(replica.peer().voters());
        if (!witnesses.isEmpty()) {
            vitals.put("orca_witnesses", witnesses.stream().map(String::valueOf).collect(Collectors.joining(",")));
            vitals.put("orca_floor_zxid", replica.knownFloor());
        }
    }

    private static void putMode(Map<String, Object> vitals, Mode inForce, Mode configured, String reason) {
        vitals.put("orca_mode", inForce.name());
        vitals.put("orca_configured_mode", configured.name());
        vitals.put("orca_mode_as_configured", inForce.equals(configured) ? 1 : 0);
        if (!inForce.equals(configured)) {
            vitals.put("orca_mode_reason", reason);
        }
    }

    private static void putProgress(
            Map<String, Object> vitals, boolean member, long applied, long persisted, long durable) {
        vitals.put("orca_active_member", member ? 1 : 0);
        vitals.put("orca_applied_zxid", applied);
        vitals.put("orca_persisted_zxid", persisted);
        vitals.put("orca_durable_zxid", durable);
    }
}
