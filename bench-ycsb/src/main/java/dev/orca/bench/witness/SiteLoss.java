package dev.orca.bench.witness;

import dev.orca.bench.storage.Figures;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.DoubleStream;

/** The time from the loss of a site, under writes, until a server of the other has taken a write and read it back. */
record SiteLoss(WitnessPlan plan, Sites sites) {
    /** Longer than a witness goes on being fed, so that it does not meet the loss prepared by the last one. */
    private static final Duration LEAD_IN = Duration.ofMillis(700);

    List<String> measure() throws IOException, InterruptedException {
        return List.of(
                row("the leader's site is killed, ms", true, false),
                row("the other site is killed, ms", false, false),
                row("the leader's site falls silent, ms", true, true),
                row("the other site falls silent, ms", false, true));
    }

    private String row(String label, boolean leaders, boolean silently) throws IOException, InterruptedException {
        double[] millis = new double[plan.losses()];
        for (int run = 0; run < millis.length; run++) {
            sites.restore(plan.farRoundTrip());
            millis[run] = lose(sites.site(leaders), sites.site(!leaders).get(0), silently);
            sites.requireNoExit();
        }
        return Figures.row(label, Figures.spread("%,.0f", DoubleStream.of(millis)));
    }

    private double lose(List<Server> lost, Server survivor, boolean silently) throws IOException, InterruptedException {
        try (Writers writers = Writers.start(List.of(survivor), 1);
                Attempts attempts = new Attempts(survivor)) {
            writers.sample(LEAD_IN);
            long start = System.nanoTime();
            if (silently) {
                sites.ensemble().network().partition(lost);
            } else {
                sites.ensemble().kill(lost);
            }
            return (attempts.awaitSuccess() - start) / 1e6;
        }
    }
}
