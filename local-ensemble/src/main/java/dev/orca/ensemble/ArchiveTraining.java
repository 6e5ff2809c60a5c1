package dev.orca.ensemble;

import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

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

    private static void serve(Server trainee) {
        trainee.awaitServing().mntr();
        ZooKeeper client = trainee.connect();
        try {
            try {
                client.setData("/", new byte[0], -1);
                client.getChildren("/", false);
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
