package dev.orca.bench.query;

import static dev.orca.bench.storage.Figures.row;
import static dev.orca.bench.storage.Figures.spread;

import dev.orca.bench.query.Rounds.Series;
import dev.orca.bench.store.Store;
import dev.orca.bench.store.ZooKeeperStore;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.apache.zookeeper.KeeperException;
import site.ycsb.Status;

/** Finds the failed jobs, while one follower keeps the index. Each method returns the lines of its report. */
record Finding(QueryPlan plan, Servers orca, Jobs jobs) {
    /** Replies of 270 KB, which any client can take. */
    private static final int PER_MULTI_READ = 1000;

    List<String> againstZooKeeper() throws IOException, InterruptedException, KeeperException {
        List<Server> followers = orca.ensemble().followers();
        orca.keepIndexOn(followers.subList(0, 1));
        try (Servers upstream = Servers.start(Flavor.ZOOKEEPER_NOSYNC, plan.jvmOptions())) {
            upstream.load(Jobs.PARENT, jobs.count(), jobs::value);
            try (Asker keeper = new Asker(followers.get(0));
                    Asker walker = new Asker(followers.get(1));
                    ZooKeeperStore reader =
                            Servers.connect(upstream.ensemble().followers().get(0), Jobs.PARENT)) {
                Rounds rounds = new Rounds();
                Series index = rounds.add("through the index", keeper.finding(jobs, Jobs.FAILED));
                rounds.add("by a walk", walker.finding(jobs, Jobs.FAILED));
                Series pipelined = rounds.add("ZooKeeper, pipelined getData", listingAndReading(reader, 1));
                Series batched =
                        rounds.add("ZooKeeper, pipelined multiRead", listingAndReading(reader, PER_MULTI_READ));
                List<String> lines = new ArrayList<>(List.of(title("")));
                lines.addAll(rounds.run(plan, plan.warmUp().dividedBy(2)));
                keeper.requireIndexed(true);
                walker.requireIndexed(false);
                lines.add(row("getData over the index", spread("%,.0f", pipelined.over(index))));
                lines.add(row("multiRead over the index", spread("%,.0f", batched.over(index))));
                return lines;
            }
        }
    }

    /** It leaves the index's server dead. */
    List<String> inAnOutage() throws IOException, InterruptedException, KeeperException {
        List<Server> followers = orca.ensemble().followers();
        orca.keepIndexOn(followers.subList(0, 1));
        List<String> lines = new ArrayList<>(List.of(title(", as the index's only server dies")));
        lines.addAll(on(followers.get(0), true, "before, through the index"));
        followers.get(0).kill();
        lines.addAll(on(followers.get(1), false, "after, a walk on the other follower"));
        lines.addAll(on(orca.ensemble().awaitLeader(), false, "after, a walk on the leader"));
        return lines;
    }

    private List<String> on(Server server, boolean indexed, String label)
            throws IOException, InterruptedException, KeeperException {
        try (Asker asker = new Asker(server)) {
            Rounds rounds = new Rounds();
            rounds.add(label, asker.finding(jobs, Jobs.FAILED));
            List<String> lines = rounds.run(plan, plan.warmUp().dividedBy(10));
            asker.requireIndexed(indexed);
            return lines;
        }
    }

    private Rounds.Probe listingAndReading(ZooKeeperStore reader, int perRequest) {
        List<String> expected = jobs.in(Jobs.FAILED).stream().map(Jobs::name).toList();
        return () -> {
            List<String> found = new ArrayList<>();
            BiConsumer<String, byte[]> filter = (name, value) -> {
                if (Jobs.isIn(Jobs.FAILED, value)) {
                    found.add(name);
                }
            };
            long start = System.nanoTime();
            Status status = Store.await(reply -> reader.readAll(perRequest, filter, reply))
                    .status();
            long nanos = System.nanoTime() - start;
            if (!status.isOk() || !found.stream().sorted().toList().equals(expected)) {
                throw new IOException("listing and reading on ZooKeeper gave a wrong answer: " + status.getName()
                        + ", with " + found.size() + " jobs where " + expected.size() + " are due");
            }
            return nanos;
        };
    }

    private String title(String when) {
        return String.format(
                Locale.ROOT,
                "Finding %,d of %,d jobs of %d bytes%s",
                jobs.in(Jobs.FAILED).size(),
                jobs.count(),
                Jobs.VALUE_BYTES,
                when);
    }
}
