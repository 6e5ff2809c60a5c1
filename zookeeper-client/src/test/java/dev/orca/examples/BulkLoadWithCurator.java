package dev.orca.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.client.Barrier;
import dev.orca.client.OrcaClient;
import dev.orca.client.WritesInDoubtException;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.ExponentialBackoffRetry;

/** Writes many znodes through Curator, and waits for the disks once. The argument is a connect string. */
public final class BulkLoadWithCurator {
    private static final int ATTEMPTS = 3;

    private BulkLoadWithCurator() {}

    public static void main(String[] args) throws Exception {
        try (CuratorFramework curator =
                CuratorFrameworkFactory.newClient(args[0], new ExponentialBackoffRetry(100, 5))) {
            curator.start();
            for (int attempt = 1; ; attempt++) {
                try {
                    load(curator);
                    System.out.println("all routes are durable");
                    return;
                } catch (WritesInDoubtException e) {
                    if (attempt == ATTEMPTS) {
                        throw e;
                    }
                }
            }
        }
    }

    /** Safe to repeat. */
    private static void load(CuratorFramework curator) throws Exception {
        curator.getZookeeperClient().blockUntilConnectedOrTimedOut();
        // Curator replaces its handle when a session expires, so ask for it each time.
        try (OrcaClient orca = OrcaClient.over(curator.getZookeeperClient().getZooKeeper())) {
            Barrier barrier = orca.newBarrier();
            for (int route = 0; route < 100; route++) {
                curator.create()
                        .orSetData()
                        .creatingParentsIfNeeded()
                        .forPath("/routes/" + route, ("shard-" + route % 8).getBytes(UTF_8));
            }
            barrier.await();
        }
    }
}
