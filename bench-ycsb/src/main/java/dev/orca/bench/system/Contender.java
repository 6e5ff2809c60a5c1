package dev.orca.bench.system;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import dev.orca.ensemble.Flavor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A row of the comparison: software, and where its clients connect. */
public record Contender(String name, Software software, boolean toLeader) {
    public static Contender baseline(String name) {
        return switch (name) {
            case "weak" -> new Contender(name, new Software.ZooKeeper(Flavor.ZOOKEEPER_NOSYNC), false);
            case "stock" -> new Contender(name, new Software.ZooKeeper(Flavor.ZOOKEEPER), false);
            case "strong" -> new Contender(name, new Software.ZooKeeper(Flavor.ZOOKEEPER), true);
            default ->
                throw new IllegalArgumentException("unknown baseline '" + name + "': use weak, stock, strong or none");
        };
    }

    /** A preset, or a write rule and a read rule as in {@code disk+active-set}. */
    public static Contender orca(String modeName) {
        List<String> names = new ArrayList<>();
        for (WriteRule writes : WriteRule.values()) {
            for (ReadRule reads : ReadRule.values()) {
                Mode mode = new Mode(writes, reads);
                if (mode.name().equals(modeName) || modeName.equals(writes.configName() + "+" + reads.configName())) {
                    return new Contender("orca " + mode.name(), new Software.ZooKeeper(Flavor.orca(mode)), false);
                }
                names.add(mode.name());
            }
        }
        throw new IllegalArgumentException(
                "unknown mode '" + modeName + "': use " + String.join(", ", names) + " or none");
    }

    public static Contender etcd(Path program) {
        return new Contender("etcd", new Software.Etcd(program), false);
    }

    public static Contender existing(String connectString) {
        ExistingEnsemble.addresses(connectString);
        return new Contender("ensemble", new Software.Existing(connectString), false);
    }

    public boolean isBaseline() {
        return software instanceof Software.ZooKeeper servers
                && !servers.flavor().isOrca();
    }
}
