package dev.orca.cli.status;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** The status as scripts read it: one line of JSON. Fields may be added, but none may change. */
public final class StatusJson {
    private StatusJson() {}

    public static String render(EnsembleStatus ensemble, Verdict verdict) {
        ObjectNode root =
                JsonNodeFactory.instance.objectNode().put("ok", verdict.yes()).put("reason", verdict.reason());
        ArrayNode servers = root.putArray("servers");
        for (ServerStatus server : ensemble.servers()) {
            ObjectNode row = servers.addObject()
                    .put("address", server.endpoint().toString())
                    .put("id", server.id().orElse(null))
                    .put("alive", server.alive())
                    .put("ready", server.ready())
                    .put("role", server.role())
                    .put("mode", server.text("orca_mode").orElse(null))
                    .put("configuredMode", server.text("orca_configured_mode").orElse(null))
                    .put("activeMember", server.activeMember().orElse(null))
                    .put("activeSetSize", server.number("orca_active_set_size").orElse(null))
                    .put("appliedZxid", hex(server.appliedZxid()).orElse(null))
                    .put(
                            "persistedZxid",
                            hex(server.number("orca_persisted_zxid")).orElse(null))
                    .put("durableZxid", hex(server.number("orca_durable_zxid")).orElse(null))
                    .put("lag", ensemble.lag(server).orElse(null))
                    .put("saucrState", server.text("orca_saucr_state").orElse(null))
                    .put("recovering", server.flag("orca_recovering").orElse(null))
                    .put("waiting", server.waiting().orElse(null))
                    .put("error", server.failure().orElse(null));
            putWitnessing(row, server);
        }
        ensemble.notes().forEach(root.putArray("notes")::add);
        return root.toString();
    }

    private static void putWitnessing(ObjectNode row, ServerStatus server) {
        Optional<ReserveStatus> reserve = server.reserve();
        row.put("witness", server.isWitness())
                .put("floorZxid", hex(server.number("orca_floor_zxid")).orElse(null))
                .put("witnessFed", reserve.map(ReserveStatus::fed).orElse(null))
                .put("witnessNeeded", server.flag("orca_witness_needed").orElse(null))
                .put("reserveUsedBytes", reserve.map(ReserveStatus::usedBytes).orElse(null))
                .put("reserveLimitBytes", reserve.map(ReserveStatus::limitBytes).orElse(null))
                .put("reserveSeconds", reserve.flatMap(ReserveStatus::seconds).orElse(null));
    }

    /** As text, because many JSON readers round a 64-bit number. */
    private static Optional<String> hex(Optional<Long> zxid) {
        return zxid.filter(value -> value >= 0).map(value -> "0x" + Long.toHexString(value));
    }
}
