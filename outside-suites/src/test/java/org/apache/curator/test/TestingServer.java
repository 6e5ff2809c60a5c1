package org.apache.curator.test;

import static org.awaitility.Awaitility.await;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.zookeeper.client.FourLetterWordMain;

/**
 * Takes the place of Curator's class of this name, whose standalone server would never reach Orca's replication. This
 * one is three voters that start and stop together. Clients use the first, which normally follows.
 */
public class TestingServer implements Closeable {
    private static final int ANY = -1;
    private static final Set<Integer> DRAWN_PORTS = ConcurrentHashMap.newKeySet();

    private final InstanceSpec front;
    private final TestingCluster quorum;

    public TestingServer() throws Exception {
        this(true);
    }

    public TestingServer(boolean start) throws Exception {
        this(ANY, start);
    }

    public TestingServer(int port) throws Exception {
        this(port, true);
    }

    public TestingServer(int port, boolean start) throws Exception {
        this(new InstanceSpec(null, port, ANY, ANY, true, 1), start);
    }

    public TestingServer(int port, File folder) throws Exception {
        this(new InstanceSpec(folder, port, ANY, ANY, true, 1), true);
    }

    public TestingServer(InstanceSpec wanted, boolean start) throws Exception {
        DRAWN_PORTS.add(wanted.getPort());
        front = voter(1, wanted.getDataDirectory(), wanted.getPort(), wanted);
        quorum = new TestingCluster(List.of(front, voter(2, null, ANY, wanted), voter(3, null, ANY, wanted)));
        if (start) {
            start();
        }
    }

    private static InstanceSpec voter(int id, File folder, int port, InstanceSpec like) {
        return new InstanceSpec(
                folder,
                port == ANY ? newPort() : port,
                newPort(),
                newPort(),
                true,
                id,
                like.getTickTime(),
                like.getMaxClientCnxns(),
                like.getCustomProperties());
    }

    /** The kernel may offer a port twice while nobody has bound it. */
    private static int newPort() {
        return IntStream.generate(InstanceSpec::getRandomPort)
                .filter(DRAWN_PORTS::add)
                .findFirst()
                .orElseThrow();
    }

    public int getPort() {
        return front.getPort();
    }

    public File getTempDirectory() {
        return front.getDataDirectory();
    }

    public String getConnectString() {
        return front.getConnectString();
    }

    public void start() throws Exception {
        quorum.start();
        awaitServing();
    }

    public void stop() throws IOException {
        quorum.stop();
    }

    public void restart() throws Exception {
        quorum.stop();
        for (TestingZooKeeperServer voter : quorum.getServers()) {
            voter.restart();
        }
        awaitServing();
    }

    @Override
    public void close() throws IOException {
        quorum.close();
    }

    private void awaitServing() {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .until(this::allServe);
    }

    private boolean allServe() throws Exception {
        for (InstanceSpec voter : quorum.getInstances()) {
            if (!FourLetterWordMain.send4LetterWord(voter.getHostname(), voter.getPort(), "srvr")
                    .contains("Mode: ")) {
                return false;
            }
        }
        return true;
    }
}
