package dev.orca.bench.query;

import dev.orca.bench.query.QueryPlan.Part;
import dev.orca.bench.result.Machine;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException;

/** Carries out a plan's parts on one ensemble of Orca's. A wrong answer ends it with an {@link IOException}. */
public final class QueryBench {
    private QueryBench() {}

    public static void run(QueryPlan plan, Consumer<List<String>> report, Consumer<String> progress)
            throws IOException, InterruptedException, KeeperException {
        Machine machine = Machine.current();
        report.accept(List.of(
                machine.cores() + " cores, " + machine.os() + ", " + machine.java(),
                "Three servers, with " + Servers.FSYNC_MS
                        + " ms added to each fsync: Orca in linearizable, ZooKeeper with forceSync=no"));
        Jobs jobs = new Jobs(plan.jobs());
        progress.accept("starting and loading");
        try (Servers orca = Servers.start(Flavor.orca(Mode.LINEARIZABLE), plan.jvmOptions())) {
            orca.load(Jobs.PARENT, jobs.count(), jobs::value);
            for (Part part : plan.parts().stream().sorted().toList()) {
                progress.accept("measuring " + part.name().toLowerCase(Locale.ROOT));
                report.accept(
                        switch (part) {
                            case FINDING -> new Finding(plan, orca, jobs).againstZooKeeper();
                            case WRITES -> new WriteCost(plan, orca, jobs).measure();
                            case PAGES -> new Paging(plan, orca).measure();
                            case OUTAGE -> new Finding(plan, orca, jobs).inAnOutage();
                        });
            }
        }
    }
}
