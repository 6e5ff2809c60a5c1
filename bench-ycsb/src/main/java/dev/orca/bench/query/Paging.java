package dev.orca.bench.query;

import static dev.orca.bench.storage.Figures.row;
import static dev.orca.bench.storage.Figures.spread;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.bench.query.Rounds.Series;
import dev.orca.client.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.zookeeper.KeeperException;

/** The cost of a page under two parents, one a hundred times the other. Pages are short, so that finding one counts. */
record Paging(QueryPlan plan, Servers orca) {
    private static final int PAGE = 100;
    private static final int FACTOR = 100;

    /** Returns the lines of the report. */
    List<String> measure() throws IOException, InterruptedException, KeeperException {
        int few = plan.children() / FACTOR;
        orca.load("/small", few, Paging::value);
        orca.load("/large", plan.children(), Paging::value);
        try (Asker asker = new Asker(orca.ensemble().followers().get(0))) {
            Rounds rounds = new Rounds();
            Series small = rounds.add(label(few), () -> page(asker, "/small", few));
            Series large = rounds.add(label(plan.children()), () -> page(asker, "/large", plan.children()));
            List<String> lines =
                    new ArrayList<>(List.of("A page of " + PAGE + " children with their values, from a random place"));
            lines.addAll(rounds.run(plan, plan.warmUp().dividedBy(4)));
            lines.add(row("the larger over the smaller", spread("%.2f", large.over(small))));
            return lines;
        }
    }

    private static long page(Asker asker, String parent, int children)
            throws IOException, InterruptedException, KeeperException {
        int after = ThreadLocalRandom.current().nextInt(children - PAGE);
        Query query =
                Query.childrenOf(parent).after(Jobs.name(after)).pageSize(PAGE).withData();
        List<Integer> expected =
                IntStream.rangeClosed(after + 1, after + PAGE).boxed().toList();
        return asker.time(query, PAGE, expected, Paging::value);
    }

    private static byte[] value(int child) {
        return Jobs.name(child).getBytes(UTF_8);
    }

    private static String label(int children) {
        return String.format(Locale.ROOT, "among %,d", children);
    }
}
