package dev.orca.ensemble;

import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Has one server lead, follow and serve, so that its JVM leaves an archive of nearly all the classes that it needs. */
final class ArchiveTraining {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private ArchiveTraining() {}

    static void run(Flavor flavor, List<Fault> faults, String archiveOption) {
        EnsembleBuilder builder = new EnsembleBuilder()
                .flavor(flavor)
                .config("tickTime", 200)
                .config("initLimit", 50)
                .config("syncLimit", 25);
        try (Ensemble ensemble = builder.allow(faults.toArray(Fault[]::new)).build()) {
            Server trainee = ensemble.server(2).addJvmOptions(archiveOption);
            Server lower = ensemble.server(1);
            Server higher = ensemble.server(3);
            initialize(lower);
            initialize(trainee);
            // Among equals, the higher id leads.
            lower.start();
            serve(trainee.start());
            higher.start().awaitServing();
            ensemble.kill(List.of(lower, higher));
            Waiting.until(PATIENCE, () -> trainee.role() == Role.LOOKING, () -> trainee + " still leads");
            higher.start();
            serve(trainee);
            trainee.stop();
        }
    }

    /** Each kind of request has classes of its own. */
    private static void exercise(ZooKeeper client) throws KeeperException, InterruptedException {
        String node = client.create("/n", new byte[0], OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL_SEQUENTIAL, new Stat());
        client.getData(node, true, null);
        client.getChildren("/", true, new Stat());
        client.setData(node, new byte[0], -1);
        client.setACL(node, OPEN_ACL_UNSAFE, -1);
        client.sync("/");
        client.exists(node, false);
        client.multi(List.of(Op.getData(node), Op.getChildren("/")));
        client.multi(List.of(
                Op.check(node, -1),
                Op.delete(node, -1),
                Op.create(node, new byte[0], OPEN_ACL_UNSAFE, CreateMode.PERSISTENT)));
        client.delete(node, -1);
        declareIndex(client);
    }

    /** A server that finds a declaration loads a JSON library at each start. */
    private static void declareIndex(ZooKeeper client) throws KeeperException, InterruptedException {
        byte[] json = "{\"parent\": \"/jobs\", \"field\": \"parent\"}".getBytes(StandardCharsets.UTF_8);
        for (String path : List.of(
                "/jobs", "/jobs/1", "/zookeeper/orca", "/zookeeper/orca/indexes", "/zookeeper/orca/indexes/jobs")) {
            if (client.exists(path, false) == null) {
                client.create(path, json, OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            }
        }
    }

    /** Lets an empty server found the ensemble without waiting for every voter. */
    private static void initialize(Server server) {
        try {
            Files.createFile(Files.createDirectories(server.dataDir()).resolve("initialize"));
        } catch (IOException e) {
            throw EnsembleException.cannot("prepare " + server, e);
        }
    }

    private static void serve(Server trainee) {
        trainee.awaitServing().mntr();
        ZooKeeper client = trainee.connect();
        try {
            try {
                exercise(client);
            } finally {
                client.close();
            }
        } catch (KeeperException e) {
            throw new EnsembleException(trainee + " did not serve: " + e.getMessage());
        } catch (InterruptedException e) {
            throw EnsembleException.interrupted(e);
        }
    }
}
