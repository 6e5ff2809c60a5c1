package dev.orca.bench.witness;

import dev.orca.bench.load.Loader;
import dev.orca.bench.storage.Figures;
import dev.orca.bench.system.Clients;
import dev.orca.bench.system.LiveHeap;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** The tie-breaker's live heap beside a large tree, before and after the loss of a site. It leaves that site dead. */
record Memory(WitnessPlan plan, Sites sites) {
    static final int VALUE_BYTES = 100;

    List<String> measure() throws IOException, InterruptedException {
        byte[] value = new byte[VALUE_BYTES];
        new Random(1).nextBytes(value);
        try (Clients loaders =
                Sites.connect(sites.atBothSites(), sites.atBothSites().size())) {
            Loader.insertAll(plan.znodes(), number -> "n" + number, number -> value, loaders.active());
        }
        Server tieBreaker = sites.tieBreaker();
        List<String> lines = new ArrayList<>(List.of(heap("live heap, MB")));
        List<Server> surviving = sites.site(true);
        sites.ensemble().kill(sites.site(false));
        try (Attempts attempts = new Attempts(surviving.get(0))) {
            attempts.awaitSuccess();
        }
        try (Writers writers = Writers.start(surviving, Writers.SESSIONS)) {
            writers.sample(plan.duration().multipliedBy(plan.runs()));
            lines.add(heap("live heap under writes with a site lost, MB"));
            if (tieBreaker.isWitness()) {
                if (tieBreaker.metric("zk_orca_witness_fed") != 1) {
                    throw new IOException("the witness is not fed, though a site is lost");
                }
                lines.add(megabytes(
                        "its reserve on disk by then, MB",
                        tieBreaker.metric("zk_orca_reserve_used_bytes") / (double) (1 << 20)));
            }
        }
        sites.requireNoExit();
        return lines;
    }

    private String heap(String label) throws IOException, InterruptedException {
        return megabytes(label, LiveHeap.megabytes(sites.tieBreaker().pid()));
    }

    private static String megabytes(String label, double megabytes) {
        return Figures.row(label, String.format(Locale.ROOT, "%,.1f", megabytes));
    }
}
