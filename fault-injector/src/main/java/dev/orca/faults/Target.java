package dev.orca.faults;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What is under test: Orca in some mode, or unpatched ZooKeeper.
 *
 * @param mode the rules whose promises it is held to; ZooKeeper's own for upstream, even with forceSync=no
 */
public record Target(String name, Mode mode) {
    public static final Target ZOOKEEPER = new Target("zookeeper", Mode.STOCK);
    public static final Target NO_SYNC = new Target("zookeeper-nosync", Mode.STOCK);
    /** Upstream with every client on the leader. */
    public static final Target STRONG = new Target("zookeeper-strong", Mode.STOCK);

    private static final List<Target> UPSTREAM = List.of(ZOOKEEPER, NO_SYNC, STRONG);

    public static Target parse(String name) {
        List<Target> known = new ArrayList<>(UPSTREAM);
        for (WriteRule writes : WriteRule.values()) {
            for (ReadRule reads : ReadRule.values()) {
                known.add(of(new Mode(writes, reads)));
            }
        }
        String wanted = name.strip().toLowerCase(Locale.ROOT);
        return known.stream()
                .filter(target -> target.name.equals(wanted))
                .findFirst()
                .orElseThrow(() -> new BadInputException("unknown mode '" + name + "'; choose from "
                        + String.join(", ", known.stream().map(Target::name).toList())));
    }

    public static Target of(Mode mode) {
        return new Target(mode.name(), mode);
    }

    public boolean upstream() {
        return UPSTREAM.contains(this);
    }

    public boolean mayLoseUnreadWrites() {
        return mode.writes().acknowledgesEarly();
    }

    public boolean mayWaitForOperator() {
        return mode.writes() == WriteRule.SAUCR;
    }

    public boolean promisesMonotonicReads() {
        return mode.leased();
    }

    public boolean promisesLinearizability() {
        return mode.leased() && !mayLoseUnreadWrites();
    }
}
