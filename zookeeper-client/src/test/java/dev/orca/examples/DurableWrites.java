package dev.orca.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.CreateMode.PERSISTENT_SEQUENTIAL;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import dev.orca.client.Durability;
import dev.orca.client.OrcaClient;
import java.time.Duration;

/** Chooses durability write by write. The argument is a connect string. */
public final class DurableWrites {
    private DurableWrites() {}

    public static void main(String[] args) throws Exception {
        // Refuses an ensemble whose reads could go back in time.
        try (OrcaClient orca = OrcaClient.connect(args[0], Duration.ofSeconds(30), "cad", "linearizable")) {
            String job = orca.create("/job-", null, OPEN_ACL_UNSAFE, PERSISTENT_SEQUENTIAL, Durability.DURABLE);

            // Losing a progress note would do no harm, so these wait for no disk.
            for (int percent = 0; percent < 100; percent += 10) {
                orca.setData(job, (percent + "%").getBytes(UTF_8), -1, Durability.PLAIN);
            }

            // Others will act on this one.
            orca.setDataAsync(job, "done".getBytes(UTF_8), -1, Durability.DURABLE)
                    .thenAccept(stat -> System.out.println(job + " is durable at version " + stat.getVersion()))
                    .get();
        }
    }
}
