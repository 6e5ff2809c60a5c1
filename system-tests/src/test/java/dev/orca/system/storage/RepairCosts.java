package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.JvmPreset;
import dev.orca.ensemble.Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.Test;

/**
 * Measures a follower's start, a one-record repair and a full resync on a large tree. Its name keeps it out of the
 * build: run it with {@code -Dtest=RepairCosts}, and read {@code target/repair-costs.txt}.
 */
class RepairCosts {
    private static final int NODES = Integer.getInteger("orca.nodes", 1_000_000);
    private static final int ROUNDS = Integer.getInteger("orca.rounds", 3);
    private static final int IN_LOG = NODES / 25;
    private static final int PER_PARENT = 1000;
    private static final int VALUE_BYTES = 100;
    private static final long EPOCH_START = 1L << 32;

    private final List<String> report = new ArrayList<>();

    @Test
    void measure() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .jvm(JvmPreset.PLAIN)
                .jvmOptions("-Xms1g", "-Xmx1g")
                .timeout(Duration.ofMinutes(5))
                .build()) {
            populate(ensemble.servers());
            Server follower = ensemble.start().followers().get(0);
            Damage damage = new Damage(follower);
            for (int round = 0; round < ROUNDS; round++) {
                follower.setFlavor(Flavor.ZOOKEEPER);
                restart(follower, "ZooKeeper, whole", () -> {});
                follower.setFlavor(Flavor.orca(Mode.STOCK));
                restart(follower, "Orca, whole", () -> {});
                restart(
                        follower,
                        "Orca, one bad record",
                        () -> damage.flip(damage.record(EPOCH_START + NODES - 9), 50));
                assertThat(follower.mntr().get("zk_orca_last_repair")).contains("fetched the records");
            }
            for (int round = 0; round < ROUNDS; round++) {
                restart(follower, "Orca, emptied", damage::emptyVolume);
            }
            report.add("snapshot: " + Files.size(damage.snapshots().get(0)) + " bytes");
        }
        Files.write(Path.of("target", "repair-costs.txt"), report);
    }

    private void restart(Server server, String label, Runnable whileDown) {
        server.stop();
        whileDown.run();
        long start = System.nanoTime();
        server.start().awaitServing();
        StringBuilder line = new StringBuilder("%s: serving after %d ms, %d ms of CPU"
                .formatted(
                        label,
                        (System.nanoTime() - start) / 1_000_000,
                        server.cpuTime().toMillis()));
        Matcher notes = Pattern.compile("Checked the files in \\d+ ms|fetching \\d+ bytes")
                .matcher(server.log());
        while (notes.find()) {
            line.append("; ").append(notes.group());
        }
        report.add(line.toString());
        assertThat(server.metric("zk_znode_count")).isGreaterThan(NODES);
    }

    /** Has ZooKeeper's own classes write one folder, and copies it to the others. */
    private static void populate(List<Server> servers) throws IOException {
        File first = servers.get(0).dataDir().toFile();
        FileTxnSnapLog files = new FileTxnSnapLog(first, first);
        DataTree tree = new DataTree();
        for (int i = 0; i < NODES; i++) {
            String path = "/p" + i / PER_PARENT + (i % PER_PARENT == 0 ? "" : "/c" + i);
            TxnHeader header = new TxnHeader(1, i, EPOCH_START + i + 1, 0, ZooDefs.OpCode.create);
            CreateTxn txn = new CreateTxn(path, new byte[VALUE_BYTES], ZooDefs.Ids.OPEN_ACL_UNSAFE, false, -1);
            if (i < NODES - IN_LOG) {
                tree.processTxn(header, txn);
            } else {
                files.append(new Request(1, i, ZooDefs.OpCode.create, header, txn, header.getZxid()));
            }
        }
        files.commit();
        files.save(tree, new ConcurrentHashMap<>(), true);
        files.close();
        for (Server server : servers.subList(1, servers.size())) {
            Path folder = Files.createDirectories(server.dataDir().resolve("version-2"));
            for (File file : Objects.requireNonNull(files.getSnapDir().listFiles())) {
                Files.copy(file.toPath(), folder.resolve(file.getName()));
            }
        }
    }
}
