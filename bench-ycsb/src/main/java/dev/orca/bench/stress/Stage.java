package dev.orca.bench.stress;

import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.OpCode;

/** Three servers, the clients that overload them, and two bystanders. It lasts for one scenario. */
public final class Stage implements AutoCloseable {
    /** How hard and how long a scenario is. */
    public enum Size {
        FULL(1, Duration.ofSeconds(8), Duration.ofSeconds(6)),
        /** For tests, which time nothing. */
        SMALL(50, Duration.ofMillis(600), Duration.ZERO);

        private final int divisor;
        private final long lengthMillis;
        private final long warmUpMillis;

        Size(int divisor, Duration length, Duration warmUp) {
            this.divisor = divisor;
            this.lengthMillis = length.toMillis();
            this.warmUpMillis = warmUp.toMillis();
        }
    }

    /** Returns its remark. */
    interface Overload {
        String run() throws IOException, InterruptedException;
    }

    private static final Duration BYSTANDER_PERIOD = Duration.ofMillis(10);
    private static final Pattern ZXID = Pattern.compile("Zxid: 0x(\\p{XDigit}+)");
    private static final int CREATES_IN_A_MULTI = 1000;
    private static final int WARMING_CALLS = 8;

    final Ensemble ensemble;
    final Server leader;
    /** The follower that a scenario may harm. */
    final Server victim;
    /** The follower that is left alone. */
    final Server spared;

    final Crowd crowd = new Crowd();
    /** On a thread of their own, so that their times are the servers' and not the crowd's. */
    private final Crowd bystanders = new Crowd();

    private final Size size;
    private final String root;

    /** Starts any server that is down. The scenario's znodes go below its name. */
    public Stage(Ensemble ensemble, Size size, String name) {
        this.ensemble = ensemble;
        this.size = size;
        this.root = "/" + name;
        awaitWhole();
        this.leader = ensemble.awaitLeader();
        List<Server> others = ensemble.servers().stream()
                .filter(server -> !server.equals(leader))
                .toList();
        this.victim = others.get(0);
        this.spared = others.get(1);
    }

    void awaitWhole() {
        ensemble.start();
        ensemble.server(1).flavor().mode().ifPresent(ensemble::awaitMode);
    }

    int scaled(int full) {
        return Math.max(2, full / size.divisor);
    }

    Duration length() {
        return Duration.ofMillis(size.lengthMillis);
    }

    /** Lets the load that is running go on. */
    void endure() throws InterruptedException {
        Thread.sleep(size.lengthMillis);
    }

    /** Makes a znode, and returns its path. */
    String znode(String name, int valueBytes) throws IOException, InterruptedException {
        Caller caller = crowd.one(leader);
        String path = root + "-" + name;
        Crowd.await(List.of(caller.ask(Ask.create(path, PERSISTENT)), caller.ask(Ask.set(path, new byte[valueBytes]))));
        return path;
    }

    /** Makes a znode whose children have names of 36 characters, as a UUID has. */
    String parentOf(int children, int valueBytes) throws IOException, InterruptedException {
        String parent = znode("parent", 0);
        Caller caller = crowd.one(leader);
        byte[] value = new byte[valueBytes];
        CompletableFuture<?> previous = CompletableFuture.completedFuture(true);
        for (int from = 0; from < children; from += CREATES_IN_A_MULTI) {
            List<Op> creates = IntStream.range(from, Math.min(children, from + CREATES_IN_A_MULTI))
                    .mapToObj(i -> Op.create(
                            String.format(Locale.ROOT, "%s/%036d", parent, i), value, OPEN_ACL_UNSAFE, PERSISTENT))
                    .toList();
            CompletableFuture<?> next = caller.ask(new Ask(OpCode.multi, new MultiOperationRecord(creates)));
            Crowd.await(previous);
            previous = next;
        }
        Crowd.await(previous);
        return parent;
    }

    Outcome observe(Server busy, Overload overload) throws IOException, InterruptedException {
        return observe(busy, 0, overload);
    }

    /** Runs the overload while one bystander reads on the busy server, and another writes through the spared one. */
    Outcome observe(Server busy, int forcedElections, Overload overload) throws IOException, InterruptedException {
        Ask read = Ask.get(znode("read", 100));
        Ask write = Ask.set(znode("written", 100), new byte[100]);
        warmUp(read, write);
        long epoch = epoch();
        SteadyCalls reads = SteadyCalls.start(bystanderOn(busy), read, BYSTANDER_PERIOD);
        SteadyCalls writes = SteadyCalls.start(bystanderOn(spared), write, BYSTANDER_PERIOD);
        String remark = overload.run();
        Histogram writeMicros = writes.stop();
        Histogram readMicros = reads.stop();
        List<String> deaths = ensemble.servers().stream()
                .map(Server::failure)
                .flatMap(Optional::stream)
                .toList();
        return new Outcome(
                Math.max(0, epoch() - epoch - forcedElections),
                crowd.lostSessions() + bystanders.lostSessions(),
                reads.failures() + writes.failures(),
                deaths,
                writeMicros,
                readMicros,
                remark);
    }

    /** It reconnects almost at once, since the Java client's random second would hide what the servers take. */
    private Caller bystanderOn(Server server) throws IOException, InterruptedException {
        Caller.Habits habits = new Caller.Habits(List.of(server), Duration.ofSeconds(30), Duration.ofMillis(20), null);
        return bystanders.join(1, habits).get(0);
    }

    private void warmUp(Ask read, Ask write) throws IOException, InterruptedException {
        List<SteadyCalls> load = new ArrayList<>();
        for (Caller caller : crowd.join(ensemble.servers().size(), ensemble.servers(), null)) {
            for (int i = 0; i < WARMING_CALLS; i++) {
                load.add(SteadyCalls.start(caller, i % 2 == 0 ? read : write, Duration.ZERO));
            }
        }
        Thread.sleep(size.warmUpMillis * 3 / 4);
        stopAll(load);
        // For the compilers to finish.
        Thread.sleep(size.warmUpMillis / 4);
    }

    /** Returns how many requests were answered. */
    static long stopAll(List<SteadyCalls> load) throws IOException, InterruptedException {
        long answered = 0;
        for (SteadyCalls calls : load) {
            answered += calls.stop().getTotalCount();
            if (calls.failures() > 0) {
                throw new IOException(calls.failures() + " requests of the load failed");
            }
        }
        return answered;
    }

    private long epoch() throws IOException {
        Matcher zxid = ZXID.matcher(ensemble.awaitLeader().command("srvr"));
        if (!zxid.find()) {
            throw new IOException("the leader has stopped serving");
        }
        return Long.parseLong(zxid.group(1), 16) >>> Integer.SIZE;
    }

    static String secondsSince(long startNanos) {
        return String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - startNanos) / 1e9);
    }

    @Override
    public void close() {
        crowd.close();
        bystanders.close();
    }
}
