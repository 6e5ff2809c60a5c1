package dev.orca.system;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import dev.orca.agent.DurableImage;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.SelfSignedKey;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/** Every way in for a client: three voters, one for each kind of port, and a standalone server. All have the nodes {@code /large} and {@code /small}. */
final class Doors implements AutoCloseable {
    static final Duration SESSIONLESS = Duration.ofSeconds(3);
    static final Duration SESSION = Duration.ofSeconds(3);
    static final Duration LONG_SESSION = Duration.ofMinutes(5);
    static final int HALF_MEGABYTE = 500_000;
    private static final int SMALL_BYTES = 16_000;
    private static final String PASSWORD = "password";

    /** @param bystander a well-behaved client of the same server */
    record Door(String name, Server server, SocketFactory sockets, ZooKeeper bystander) {
        RawClient open() throws IOException {
            return new RawClient(sockets, server.clientPort());
        }

        RawClient openWithoutTls() throws IOException {
            return new RawClient(SocketFactory.getDefault(), server.clientPort());
        }

        /** A path that no other door uses. */
        String path(String node) {
            return "/" + name + "-" + node;
        }

        boolean exists(String node) throws Exception {
            bystander.sync("/");
            return bystander.exists(path(node), false) != null;
        }
    }

    interface Step {
        void run() throws IOException;
    }

    interface Visit {
        void through(Door door) throws Exception;
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Ensemble voters;
    private final Ensemble standalone;
    private final List<Door> doors;

    Doors(Path folder) throws Exception {
        Path keys = SelfSignedKey.write(folder.resolve("keys.p12"), PASSWORD);
        voters = builder("voters").mode(Mode.LINEARIZABLE).build();
        voters.server(1).setConfig("serverCnxnFactory", "org.apache.zookeeper.server.NIOServerCnxnFactory");
        voters.server(2)
                .setConfig("orca.ioThreads", 4)
                .setConfig("client.portUnification", true)
                .setConfig("ssl.clientAuth", "none")
                .setConfig("ssl.keyStore.location", keys)
                .setConfig("ssl.keyStore.password", PASSWORD);
        voters.server(3).setConfig("orca.ioThreads", 1);
        standalone = builder("standalone")
                .voters(1)
                .config("standaloneEnabled", true)
                .build();
        standalone.launch(standalone.servers());
        voters.start();
        standalone.awaitServing();
        SocketFactory plain = SocketFactory.getDefault();
        doors = List.of(
                door("nio", voters.server(1), plain),
                door("tls", voters.server(2), trusting(keys)),
                door("netty", voters.server(3), plain),
                door("standalone", standalone.server(1), plain));
        for (Door ofEachTree : List.of(doors.get(0), doors.get(3))) {
            ofEachTree.bystander().create("/large", new byte[HALF_MEGABYTE], OPEN_ACL_UNSAFE, PERSISTENT);
            ofEachTree.bystander().create("/small", new byte[SMALL_BYTES], OPEN_ACL_UNSAFE, PERSISTENT);
        }
    }

    private static EnsembleBuilder builder(String name) throws IOException {
        Path logs = Files.createDirectories(Path.of("target", "ensembles", "doors-" + name));
        DurableImage.empty(logs);
        return Ensemble.builder()
                .folder(logs)
                .mode(Mode.STOCK)
                .timeout(Cluster.LIMIT)
                .config("tickTime", 500)
                .config("initLimit", 40)
                .config("syncLimit", 40)
                .config("maxSessionTimeout", 600_000)
                .config("nio.sessionlessCnxnTimeout", SESSIONLESS.toMillis())
                .jvmOptions("-Xmx224m", "-XX:MaxDirectMemorySize=64m", "-XX:+ExitOnOutOfMemoryError");
    }

    private static Door door(String name, Server server, SocketFactory sockets) {
        return new Door(name, server, sockets, server.connect(Duration.ofMinutes(5), event -> {}));
    }

    private static SocketFactory trusting(Path keys) throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }

    /** The pause is the client's slowness. */
    static void forTwoSessionTimeouts(Step step) throws Exception {
        for (long end = System.nanoTime() + 2 * SESSION.toNanos(); System.nanoTime() < end; Thread.sleep(50)) {
            step.run();
        }
    }

    /** Another server of the same ensemble, if there is one. */
    Door neighbourOf(Door door) {
        int at = doors.indexOf(door);
        return at == 3 ? door : doors.get((at + 1) % 3);
    }

    /** All at once, since most of a visit is waiting. */
    void throughEach(Visit visit) {
        long deadline = System.currentTimeMillis() + Cluster.LIMIT.toMillis();
        List<Executable> outcomes = new ArrayList<>();
        for (Door door : doors) {
            Future<?> outcome = threads.submit(() -> {
                visit.through(door);
                return null;
            });
            outcomes.add(() -> Assertions.assertDoesNotThrow(
                    () -> outcome.get(deadline - System.currentTimeMillis(), MILLISECONDS), door.name()));
        }
        Assertions.assertAll(outcomes);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        doors.forEach(door -> new Client(door.bystander()).abandon());
        for (Ensemble ensemble : List.of(voters, standalone)) {
            ensemble.kill(ensemble.servers());
            ensemble.close();
        }
    }
}
