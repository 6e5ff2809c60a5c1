package dev.orca.bench.witness;

import dev.orca.ensemble.Flavor;
import java.util.List;

/** Two sites with as many data voters each, and one more voter at a third. */
record Lineup(String name, Flavor flavor, int perSite, boolean witness) {
    static List<Lineup> ofFive(Flavor orca) {
        return List.of(
                new Lineup("Orca, 2+2 and a witness", orca, 2, true),
                new Lineup("Orca, 2+2 and a full server", orca, 2, false),
                new Lineup("ZooKeeper, 2+2 and a full server", Flavor.ZOOKEEPER, 2, false));
    }

    static Lineup ofThree(Flavor orca) {
        return new Lineup("Orca, 2 and a witness", orca, 1, true);
    }
}
