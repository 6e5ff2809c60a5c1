package dev.orca.bench.witness;

import dev.orca.bench.storage.Figures;
import dev.orca.ensemble.Network;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** What the tie-breaker receives under steady writes, and what its distance adds to them. */
record Traffic(WitnessPlan plan, Sites sites) {
    private record Run(Writers.Sample writes, double bytesPercent) {}

    List<String> measure() throws IOException, InterruptedException {
        List<Run> near = new ArrayList<>();
        List<Run> far = new ArrayList<>();
        try (Writers writers = Writers.start(sites.atBothSites(), Writers.SESSIONS)) {
            writers.sample(plan.warmUp());
            // The order alternates, so that a drift in speed favours neither.
            for (int run = 0; run < 2 * plan.runs(); run++) {
                boolean isNear = run % 4 == 0 || run % 4 == 3;
                (isNear ? near : far).add(run(writers, isNear ? Sites.NEAR_ROUND_TRIP : plan.farRoundTrip()));
            }
        }
        return List.of(
                row("bytes it receives, % of a follower's, near", near, Run::bytesPercent),
                row("bytes it receives, % of a follower's, far", far, Run::bytesPercent),
                row("median write, ms, near", near, run -> run.writes().medianMs()),
                row("median write, ms, far", far, run -> run.writes().medianMs()),
                Figures.row(
                        "added by the distance, ms",
                        Figures.spread(
                                "%,.2f",
                                IntStream.range(0, plan.runs())
                                        .mapToDouble(pair -> far.get(pair)
                                                        .writes()
                                                        .medianMs()
                                                - near.get(pair).writes().medianMs()))),
                row("99th percentile, ms, near", near, run -> run.writes().p99Ms()),
                row("99th percentile, ms, far", far, run -> run.writes().p99Ms()),
                Figures.row(
                        "writes a second, far",
                        Figures.spread(
                                "%,.0f",
                                far.stream().mapToDouble(run -> run.writes().perSecond()))));
    }

    private Run run(Writers writers, Duration roundTrip) throws IOException, InterruptedException {
        Server follower = sites.site(false).get(0);
        sites.moveThirdSite(roundTrip);
        Network network = sites.ensemble().network();
        long tieBreakerBefore = network.bytesReceivedBy(sites.tieBreaker());
        long followerBefore = network.bytesReceivedBy(follower);
        Writers.Sample writes = writers.sample(plan.duration());
        long received = network.bytesReceivedBy(sites.tieBreaker()) - tieBreakerBefore;
        return new Run(writes, 100.0 * received / (network.bytesReceivedBy(follower) - followerBefore));
    }

    private static String row(String label, List<Run> runs, ToDoubleFunction<Run> figure) {
        return Figures.row(label, Figures.spread("%,.2f", runs.stream().mapToDouble(figure)));
    }
}
