package dev.orca.system;

import static org.awaitility.Awaitility.await;

import dev.orca.agent.DurableImage;
import dev.orca.cad.WriteRule;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.zookeeper.ZooKeeper;
import org.awaitility.core.ConditionFactory;

/** An ensemble with every fault allowed, and its clients. Its logs stay under {@code target/ensembles}. */
final class Cluster implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(60);

    final Ensemble ensemble;
    private final List<Client> clients = new ArrayList<>();
    private final Map<Server, Client> sharedClients = new HashMap<>();
    private int pathsMade;

    /** ZooKeeper's own time-outs are long, so that a server leaves the quorum only when a test makes it. */
    Cluster(String name, Flavor flavor, Consumer<EnsembleBuilder> adjust) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "ensembles", name + "-" + flavor));
        DurableImage.empty(folder);
        EnsembleBuilder builder = Ensemble.builder()
                .flavor(flavor)
                .folder(folder)
                .timeout(LIMIT)
                .config("tickTime", 500)
                .config("initLimit", 24)
                .config("syncLimit", 80)
                .config("maxSessionTimeout", 600_000)
                .config("fastleader.maxNotificationInterval", 1000)
                .allow(Fault.POWER_CUT, Fault.SLOW_DISK, Fault.NETWORK);
        // Reads take another way beside several client loops. Which servers have those differs from test to test.
        builder.eachServer(server -> {
            if ((server.id() + name.length()) % 2 == 0) {
                server.setConfig("orca.ioThreads", 2);
            }
        });
        adjust.accept(builder);
        ensemble = builder.start();
        ensemble.syncDisks();
    }

    static ConditionFactory eventually() {
        return await().atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread();
    }

    /** Ends all faults, starts what is down, and waits for the mode and a full active set. Returns the leader. */
    Server heal() {
        ensemble.network().heal();
        releaseDisks();
        ensemble.servers().forEach(Server::resume);
        ensemble.start();
        ensemble.server(1).flavor().mode().ifPresent(ensemble::awaitMode);
        return ensemble.awaitLeader();
    }

    void awaitFastMode(Server leader) {
        if (leader.flavor()
                .mode()
                .filter(mode -> mode.writes() == WriteRule.SAUCR)
                .isPresent()) {
            awaitSaucrState(leader, "fast");
        }
    }

    void awaitSaucrState(Server leader, String state) {
        eventually()
                .alias(state + " mode")
                .until(() -> state.equals(leader.mntr().get("zk_orca_saucr_state")));
    }

    /** No fsync completes until {@link #releaseDisks}. */
    void hangDisks() {
        slowDisks(ensemble.servers(), Duration.ofDays(1));
    }

    void releaseDisks() {
        slowDisks(ensemble.servers(), Duration.ZERO);
    }

    void slowDisks(Collection<Server> servers, Duration delay) {
        servers.forEach(server -> server.disk().setFsyncDelay(delay));
    }

    /** A connected session on this server, shared between tests. */
    Client on(Server server) {
        Client client = sharedClients.get(server);
        if (client == null || !client.awaitConnectedOrExpired()) {
            client = newClient(server);
            sharedClients.put(server, client);
        }
        return client;
    }

    Client newClient(Server server) {
        return newClient(server, Duration.ofMinutes(10));
    }

    Client newClient(Server server, Duration sessionTimeout) {
        Client client = new Client(server.connect(sessionTimeout, event -> {}));
        clients.add(client);
        return client;
    }

    /** Takes the session to this server with a new handle, which starts its xids again. Returns once it is connected. */
    Client resume(Client old, Server server) throws IOException {
        ZooKeeper handle = old.zk();
        Client moved = new Client(new ZooKeeper(
                server.address(),
                handle.getSessionTimeout(),
                event -> {},
                handle.getSessionId(),
                handle.getSessionPasswd()));
        clients.add(moved);
        eventually().until(() -> moved.zk().getState().isConnected());
        return moved;
    }

    /** A path that no other test on this ensemble uses. */
    String newPath() {
        return "/test-" + ++pathsMade;
    }

    @Override
    public void close() {
        ensemble.kill(ensemble.servers());
        ensemble.close();
        clients.forEach(Client::abandon);
    }
}
