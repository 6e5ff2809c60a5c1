package dev.orca.bench.stress;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Reads that cost a server far more than they cost to ask for. All go to the leader. */
final class DearReads {
    static final List<Scenario> ALL = List.of(
            new Scenario("counts", "1,000 pipelined getAllChildrenNumber over 200,000 znodes", DearReads::counts),
            new Scenario("listing-crowd", "2,000 clients each list 50,000 children once", DearReads::listingCrowd),
            new Scenario("listing-retries", "Eight clients repeat an 8 MB listing", DearReads::listingRetries),
            new Scenario("listing", "One client lists 200,000 children twice a second", DearReads::listing),
            new Scenario("multi-read", "One client reads 50 x 1 MB in a multiRead each second", DearReads::multiRead),
            new Scenario(
                    "herd", "1,500 watchers read a 1 MB znode again after each of three changes", DearReads::herd));

    private static final int LARGE_VALUE_BYTES = 1_000_000;

    private DearReads() {}

    private static Outcome counts(Stage stage) throws IOException, InterruptedException {
        Ask count = Ask.count(stage.parentOf(stage.scaled(200_000), 0));
        Caller caller = stage.crowd.one(stage.leader);
        return stage.observe(stage.leader, () -> {
            long start = System.nanoTime();
            Crowd.await(Stream.generate(() -> caller.ask(count))
                    .limit(stage.scaled(1000))
                    .toList());
            String remark = "answered in " + Stage.secondsSince(start);
            // Or a quick system would leave the bystanders no time.
            Thread.sleep(stage.length().toMillis() / 4);
            return remark;
        });
    }

    private static Outcome listingCrowd(Stage stage) throws IOException, InterruptedException {
        Ask list = Ask.list(stage.parentOf(stage.scaled(50_000), 0));
        List<Caller> callers = stage.crowd.join(stage.scaled(2000), List.of(stage.leader), null);
        return stage.observe(stage.leader, () -> {
            long start = System.nanoTime();
            Crowd.await(callers.stream().map(caller -> caller.ask(list)).toList());
            return "answered in " + Stage.secondsSince(start);
        });
    }

    private static Outcome listingRetries(Stage stage) throws IOException, InterruptedException {
        return repeat(stage, Ask.list(stage.parentOf(stage.scaled(200_000), 0)), 8, Duration.ZERO);
    }

    private static Outcome listing(Stage stage) throws IOException, InterruptedException {
        return repeat(stage, Ask.list(stage.parentOf(stage.scaled(200_000), 0)), 1, Duration.ofMillis(500));
    }

    private static Outcome multiRead(Stage stage) throws IOException, InterruptedException {
        List<String> paths = new ArrayList<>();
        while (paths.size() < stage.scaled(50)) {
            paths.add(stage.znode("value" + paths.size(), LARGE_VALUE_BYTES));
        }
        return repeat(stage, Ask.getAll(paths), 1, Duration.ofSeconds(1));
    }

    private static Outcome repeat(Stage stage, Ask ask, int clients, Duration period)
            throws IOException, InterruptedException {
        List<Caller> callers = stage.crowd.join(clients, List.of(stage.leader), null);
        return stage.observe(stage.leader, () -> {
            List<SteadyCalls> load = callers.stream()
                    .map(caller -> SteadyCalls.start(caller, ask, period))
                    .toList();
            stage.endure();
            return Stage.stopAll(load) + " answered";
        });
    }

    private static Outcome herd(Stage stage) throws IOException, InterruptedException {
        String path = stage.znode("watched", 0);
        Ask watch = Ask.getAndWatch(path);
        Caller writer = stage.crowd.one(stage.leader);
        List<Caller> watchers = stage.crowd.join(stage.scaled(1500), List.of(stage.leader), null);
        Crowd.await(watchers.stream().map(watcher -> watcher.ask(watch)).toList());
        return stage.observe(stage.leader, () -> {
            long start = System.nanoTime();
            for (int change = 0; change < 3; change++) {
                List<CompletableFuture<?>> readAgain = new ArrayList<>();
                for (Caller watcher : watchers) {
                    CompletableFuture<Boolean> told = new CompletableFuture<>();
                    watcher.onEvent(() -> told.complete(true));
                    readAgain.add(told.thenCompose(unused -> watcher.ask(watch)));
                }
                Crowd.await(writer.ask(Ask.set(path, new byte[LARGE_VALUE_BYTES])));
                Crowd.await(readAgain);
            }
            return "answered in " + Stage.secondsSince(start);
        });
    }
}
