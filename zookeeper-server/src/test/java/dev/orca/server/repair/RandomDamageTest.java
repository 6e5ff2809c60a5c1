package dev.orca.server.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.server.storage.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three servers with one history, in files cut differently, each damaged at random. */
class RandomDamageTest {
    private static final int CASES = Integer.getInteger("orca.damageCases", 40);

    @TempDir
    Path root;

    private int fenced;

    @Test
    void aServerIsEitherFencedOrExactlyRightAndOneWholePeerHealsAll() throws Exception {
        for (int seed = 0; seed < CASES; seed++) {
            Path folder = root.resolve("case" + seed);
            try (TestServer a = new TestServer(folder.resolve("a"));
                    TestServer b = new TestServer(folder.resolve("b"));
                    TestServer c = new TestServer(folder.resolve("c"))) {
                run(seed, a, b, c);
            }
        }
        assertThat(fenced).isGreaterThan(CASES / 2);
    }

    private void run(int seed, TestServer a, TestServer b, TestServer whole) throws Exception {
        Random random = new Random(seed);
        writeHistory(random, List.of(a, b, whole));
        for (TestServer server : List.of(a, b)) {
            server.close();
            for (int i = random.nextInt(3); i >= 0; i--) {
                damage(server, random);
            }
            fenced += server.restart().fenced().isPresent() ? 1 : 0;
        }
        new Lenders(b).repair(a);
        new Lenders(a).repair(b);
        for (TestServer server : List.of(a, b)) {
            if (server.storage().fenced().isPresent()) {
                new Lenders(whole).repair(server);
            }
            assertThat(server.restart().fenced()).as("seed %d", seed).isEmpty();
            assertThat(server.nodes()).as("seed %d", seed).isEqualTo(whole.nodes());
            new Lenders(whole).scrub(server);
            assertThat(server.restart().fenced()).as("seed %d, scrubbed", seed).isEmpty();
            assertThat(server.nodes()).as("seed %d, scrubbed", seed).isEqualTo(whole.nodes());
        }
    }

    private static void writeHistory(Random random, List<TestServer> servers) throws IOException {
        for (int epoch = 1; epoch < 7; epoch += 1 + random.nextInt(2)) {
            int length = 1 + random.nextInt(12);
            for (TestServer server : servers) {
                int split = random.nextInt(length + 1);
                server.write(epoch, 1, split);
                int choice = random.nextInt(6);
                if (choice == 0) {
                    server.snapshot();
                } else if (choice < 4) {
                    server.roll();
                }
                server.write(epoch, split + 1, length);
            }
        }
    }

    private static void damage(TestServer server, Random random) throws IOException {
        List<Path> files = random.nextInt(4) == 0 ? server.snapshots() : server.logs();
        if (files.isEmpty()) {
            return;
        }
        Path file = files.get(random.nextInt(files.size()));
        byte[] bytes = Files.readAllBytes(file);
        int at = random.nextInt(Math.max(1, bytes.length));
        switch (bytes.length == 0 ? 0 : random.nextInt(4)) {
            case 0 -> Files.delete(file);
            case 1 -> Files.write(file, Arrays.copyOf(bytes, at));
            case 2 -> TestServer.flip(file, at);
            default -> {
                Arrays.fill(bytes, at, Math.min(bytes.length, at + 512), (byte) 0);
                Files.write(file, bytes);
            }
        }
    }
}
