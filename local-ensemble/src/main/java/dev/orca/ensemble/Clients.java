package dev.orca.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;

/** Talks to servers on their client ports. */
final class Clients {
    static final Duration DEFAULT_SESSION_TIMEOUT = Duration.ofSeconds(30);

    private Clients() {}

    static ZooKeeperAdmin connect(String connectString, Duration sessionTimeout, Watcher watcher, Duration timeout) {
        CountDownLatch connected = new CountDownLatch(1);
        Watcher signalling = event -> {
            if (event.getState() == Watcher.Event.KeeperState.SyncConnected) {
                connected.countDown();
            }
            watcher.process(event);
        };
        try {
            ZooKeeperAdmin client = new ZooKeeperAdmin(connectString, (int) sessionTimeout.toMillis(), signalling);
            awaitOrClose(client, connected, timeout, connectString);
            return client;
        } catch (IOException e) {
            throw EnsembleException.cannot("connect to " + connectString, e);
        } catch (InterruptedException e) {
            throw EnsembleException.interrupted(e);
        }
    }

    private static void awaitOrClose(ZooKeeper client, CountDownLatch connected, Duration timeout, String target)
            throws InterruptedException {
        boolean ready = false;
        try {
            ready = connected.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            if (!ready) {
                client.close();
            }
        }
        if (!ready) {
            throw new EnsembleException("no session with " + target + " after " + timeout.toMillis() / 1000.0 + " s");
        }
    }

    static String command(int port, String word, Duration timeout) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(Ports.address(port), (int) timeout.toMillis());
            socket.setSoTimeout((int) timeout.toMillis());
            socket.getOutputStream().write(word.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    static Map<String, String> parseMntr(String answer) {
        Map<String, String> values = new TreeMap<>();
        answer.lines().forEach(line -> {
            int tab = line.indexOf('\t');
            if (tab > 0) {
                values.put(line.substring(0, tab), line.substring(tab + 1));
            }
        });
        return Collections.unmodifiableMap(values);
    }
}
