package dev.orca.core.wire;

import dev.orca.cad.Lineage;
import dev.orca.core.Zxids;

/**
 * A leader's answer to a learner that would lose its history by following.
 *
 * @param reason in the learner's words
 * @param hasQuorum the leader has established its epoch
 */
public record Refusal(String reason, boolean hasQuorum) {
    /** Why a server with this lineage must not follow that leader, in the server's own words. */
    public static String explain(Lineage.Fit fit, Lineage own, long leader, Lineage leaders) {
        return fit == Lineage.Fit.FOREIGN
                ? "server %d has the data of another ensemble, %s, and this server that of %s"
                        .formatted(leader, leaders.id().name(), own.id().name())
                : "the history of server %d lacks transaction %s, which this server knows to be durable"
                        .formatted(leader, Zxids.hex(own.durable()));
    }
}
