package dev.orca.bench.system;

import dev.orca.bench.load.Dataset;
import dev.orca.bench.result.Setup;
import dev.orca.ensemble.Flavor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/** What runs on the servers. Contenders with equal software share one cluster. */
public sealed interface Software {
    /** Returns when the cluster serves, with no records yet. */
    Cluster start(Setup setup, Path folder) throws IOException, InterruptedException;

    /** Orca in some mode, or the unpatched ZooKeeper jar. */
    record ZooKeeper(Flavor flavor) implements Software {
        @Override
        public Cluster start(Setup setup, Path folder) throws IOException {
            return LocalZooKeeper.start(flavor, servers(setup), dataset(setup), folder);
        }
    }

    record Etcd(Path program) implements Software {
        @Override
        public Cluster start(Setup setup, Path folder) throws IOException, InterruptedException {
            return LocalEtcd.start(program, servers(setup), dataset(setup), folder);
        }
    }

    /** Someone's running ensemble. */
    record Existing(String connectString) implements Software {
        @Override
        public Cluster start(Setup setup, Path folder) throws IOException, InterruptedException {
            return ExistingEnsemble.enter(connectString, dataset(setup));
        }
    }

    private static Setup.Servers servers(Setup setup) {
        return Objects.requireNonNull(setup.servers());
    }

    private static Dataset dataset(Setup setup) {
        return new Dataset(setup.records(), setup.valueBytes());
    }
}
