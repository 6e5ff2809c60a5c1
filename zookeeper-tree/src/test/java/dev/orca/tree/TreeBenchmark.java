package dev.orca.tree;

import java.lang.management.ManagementFactory;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataTree;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The tree alone, beside ZooKeeper's: children of one znode with 100 bytes each, chosen evenly. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx8g")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 1)
public class TreeBenchmark {
    private static final int VALUE_BYTES = 100;

    /** {@code published} makes a version after each change, which is the most that readers can cost a writer. */
    @Param({"zookeeper", "orca", "published"})
    public String tree;

    @Param("1000000")
    public int znodes;

    private final SplittableRandom random = new SplittableRandom(1);
    private Subject subject;
    private long zxid;

    private interface Subject {
        void create(String path, byte[] value) throws KeeperException;

        void set(String path, byte[] value) throws KeeperException;

        void delete(String path) throws KeeperException;

        Object get(String path) throws KeeperException;
    }

    @Setup
    public void fill() throws KeeperException {
        long bytesBefore = liveBytes();
        long startNanos = System.nanoTime();
        subject = tree.equals("zookeeper") ? new ZooKeepers() : new Orcas();
        subject.create("/top", null);
        for (int i = 0; i < znodes; i++) {
            subject.create(path(i), new byte[VALUE_BYTES]);
        }
        long nanos = System.nanoTime() - startNanos;
        System.out.printf(
                "%nFilled with %d ns and %d live bytes a znode%n",
                nanos / znodes, (liveBytes() - bytesBefore) / znodes);
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Distinct, and in no order. */
    private static String path(int number) {
        return "/top/n" + Integer.toUnsignedString(number * 0x9e3779b1);
    }

    @Benchmark
    public Object get() throws KeeperException {
        return subject.get(path(random.nextInt(znodes)));
    }

    @Benchmark
    public void set() throws KeeperException {
        subject.set(path(random.nextInt(znodes)), new byte[VALUE_BYTES]);
    }

    @Benchmark
    public void deleteAndCreate() throws KeeperException {
        String path = path(random.nextInt(znodes));
        subject.delete(path);
        subject.create(path, new byte[VALUE_BYTES]);
    }

    private final class Orcas implements Subject {
        private final TreeWriter writer = TreeWriter.empty(Trees.SETTINGS);
        private final boolean publishes = tree.equals("published");

        private void apply(Txn txn) {
            writer.apply(++zxid, zxid, txn);
            if (publishes) {
                writer.publish();
            }
        }

        @Override
        public void create(String path, byte[] value) {
            apply(Trees.create(path, value));
        }

        @Override
        public void set(String path, byte[] value) {
            apply(new Txn.SetData(path, value, 1));
        }

        @Override
        public void delete(String path) {
            apply(new Txn.Delete(path));
        }

        @Override
        public Object get(String path) {
            Node node = (publishes ? writer.publish() : writer).find(path);
            return new Object[] {node.value(), node.stat()};
        }
    }

    private final class ZooKeepers implements Subject {
        private final DataTree nodes = new DataTree();

        @Override
        public void create(String path, byte[] value) throws KeeperException {
            nodes.createNode(path, value, ZooDefs.Ids.OPEN_ACL_UNSAFE, 0, -1, ++zxid, zxid);
        }

        @Override
        public void set(String path, byte[] value) throws KeeperException {
            nodes.setData(path, value, 1, ++zxid, zxid);
        }

        @Override
        public void delete(String path) throws KeeperException {
            nodes.deleteNode(path, ++zxid);
        }

        @Override
        public Object get(String path) throws KeeperException {
            Stat stat = new Stat();
            return new Object[] {nodes.getData(path, stat, null), stat};
        }
    }
}
