package dev.orca.bench.scale;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import java.util.List;

/** Three voters of one kind, whose observers follow the leader or, if relayed, the followers. */
public record Lineup(String name, Flavor flavor, boolean relayed) {
    public static List<Lineup> all(Flavor orca) {
        return List.of(
                new Lineup("orca", orca, false),
                new Lineup("orca-relayed", orca, true),
                new Lineup("zookeeper", Flavor.ZOOKEEPER, false),
                new Lineup("zookeeper-relayed", Flavor.ZOOKEEPER, true));
    }

    Mode mode() {
        return flavor.mode().orElse(Mode.STOCK);
    }

    /** Whether a read must show every write that was acknowledged before it. ZooKeeper's does after a {@code sync}. */
    boolean showsAcknowledged() {
        return !mode().writes().acknowledgesEarly();
    }
}
