package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.SelfSignedKey;
import dev.orca.ensemble.Server;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.SocketFactory;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients' connections live through a handover on every server that stays up. */
class CarriedConnectionsTest {
    private static final String PASSWORD = "password";
    private static final Duration SESSION = Duration.ofMinutes(5);

    private static Path keys;
    private static Cluster cluster;

    private final List<KeeperState> states = new CopyOnWriteArrayList<>();
    private Server leader;
    private Server observer;
    private List<Server> heirs;

    /** A hold lasts for a tick, which is so long here that a slow machine does not end it. */
    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        keys = SelfSignedKey.write(folder.resolve("keys.p12"), PASSWORD);
        cluster = new Cluster(
                "carried",
                Flavor.orca(Mode.LINEARIZABLE),
                builder -> builder.observers(1)
                        .config("tickTime", 10_000)
                        .config("client.portUnification", true)
                        .config("ssl.clientAuth", "none")
                        .config("ssl.keyStore.location", keys)
                        .config("ssl.keyStore.password", PASSWORD));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void heal() {
        leader = cluster.heal();
        heirs = cluster.ensemble.followers();
        observer = cluster.ensemble.observers().get(0);
    }

    @Test
    void clientsUnderLoadLoseNoWriteAndKeepTheirIdentities() throws Exception {
        List<Client> clients = new ArrayList<>(List.of(overTls(heirs.get(0))));
        List.of(heirs.get(0), heirs.get(1), observer).forEach(server -> clients.add(connect(server)));
        Client owner = clients.get(0);
        String secret = cluster.newPath();
        owner.zk().addAuthInfo("digest", "alice:password".getBytes(UTF_8));
        owner.create(secret, "hers").ok();
        owner.setAcl(secret, Ids.CREATOR_ALL_ACL).ok();
        WriteLoad load = WriteLoad.by(cluster, clients).awaitMore(100);

        leader.stop();

        load.awaitMore(100);
        assertThat(load.missingFor(owner)).isEmpty();
        assertThat(load.errors()).isEmpty();
        assertThat(owner.get(secret).ok()).isEqualTo("hers");
        assertThat(states).containsOnly(KeeperState.SyncConnected);
        clients.forEach(Client::abandon);
    }

    @Test
    void watchersOnALateServerMissNothing() throws Exception {
        String root = cluster.newPath();
        Client writer = connect(heirs.get(0));
        Client watcher = connect(observer);
        writer.create(root, "").ok();
        writer.create(root + "/once", "").ok();
        watcher.sync().ok();
        Events below = new Events();
        Events persistent = new Events();
        Events once = new Events();
        watcher.zk().addWatch(root, below, AddWatchMode.PERSISTENT_RECURSIVE);
        watcher.zk().addWatch(root + "/new", persistent, AddWatchMode.PERSISTENT);
        watcher.get(root + "/once", once).ok();
        heirs.forEach(heir -> cluster.ensemble.network().block(observer, heir));

        leader.stop();
        writer.create(root + "/new", "").ok();
        writer.set(root + "/once", "1").ok();
        writer.set(root + "/once", "2").ok();
        writer.delete(root + "/new").ok();
        Reply putOff = watcher.get(root + "/once");
        cluster.ensemble.network().heal();

        assertThat(putOff.ok()).isEqualTo("2");
        assertThat(below.seen)
                .containsExactly("NodeCreated new", "NodeDataChanged once", "NodeDataChanged once", "NodeDeleted new");
        assertThat(once.seen).containsExactly("NodeDataChanged once");
        writer.create(root + "/new", "").ok();
        eventually().until(() -> persistent.seen.size() == 3 && below.seen.size() == 5);
        assertThat(persistent.seen).containsExactly("NodeCreated new", "NodeDeleted new", "NodeCreated new");
        assertThat(states).containsOnly(KeeperState.SyncConnected);
        List.of(writer, watcher).forEach(Client::abandon);
    }

    /** The session's own connection ends with the leader, so that only the stale one could claim it. */
    @Test
    void aConnectionWhoseSessionHasMovedIsClosed() throws Exception {
        try (RawClient stays = open(heirs.get(0)).startSession(SESSION);
                RawClient stale = open(heirs.get(0)).startSession(SESSION);
                RawClient moved = open(leader)) {
            moved.takeOver(stale);

            leader.stop();

            stays.lock(cluster.newPath());
            assertThatThrownBy(() -> stale.lock(cluster.newPath()))
                    .isInstanceOfAny(EOFException.class, SocketException.class);
        }
    }

    private static RawClient open(Server server) throws IOException {
        return new RawClient(SocketFactory.getDefault(), server.clientPort());
    }

    private Client connect(Server server) {
        return new Client(server.connect(SESSION, event -> states.add(event.getState())));
    }

    private Client overTls(Server server) throws IOException {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        config.setProperty("zookeeper.ssl.trustStore.location", keys.toString());
        config.setProperty("zookeeper.ssl.trustStore.password", PASSWORD);
        ZooKeeper handle = new ZooKeeper(
                server.address(), (int) SESSION.toMillis(), event -> states.add(event.getState()), config);
        eventually().until(() -> handle.getState().isConnected());
        return new Client(handle);
    }

    private static final class Events implements Watcher {
        final List<String> seen = new CopyOnWriteArrayList<>();

        @Override
        public void process(WatchedEvent event) {
            String path = String.valueOf(event.getPath());
            seen.add(event.getType() + " " + path.substring(path.lastIndexOf('/') + 1));
        }
    }
}
