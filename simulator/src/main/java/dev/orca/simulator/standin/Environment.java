package dev.orca.simulator.standin;

import dev.orca.server.config.OrcaConfig;
import dev.orca.server.engine.Engine;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.SocketLink;
import dev.orca.server.storage.Storage;
import dev.orca.simulator.disk.MemoryChannel;
import dev.orca.simulator.disk.MemoryPath;
import dev.orca.simulator.load.StandsIn;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.machine.ServerProcess;
import dev.orca.simulator.server.QuorumSocket;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Knob;
import io.netty.channel.EventLoop;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.SimulatedCnxn;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.SnapStream;
import org.apache.zookeeper.server.quorum.LearnerHandler;
import org.apache.zookeeper.server.quorum.OrcaPeer;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.util.RequestPathMetricsCollector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Settings, memory, files, sockets and logs. */
public final class Environment {
    private static final Map<String, String> PROPERTIES = Map.of(
            "zookeeper.admin.enableServer", "false",
            "zookeeper.preAllocSize", "5",
            "zookeeper.maxResponseCacheSize", "4",
            "zookeeper.maxGetChildrenResponseCacheSize", "4",
            "znode.container.checkIntervalMs", "400");
    private static final Map<String, Knob> KNOBS = Map.of(
            "zookeeper.snapCount", Knob.SNAP_COUNT,
            "zookeeper.orca.scrubIntervalMs", Knob.SCRUB_MS,
            "zookeeper.globalOutstandingLimit", Knob.OUTSTANDING_LIMIT);
    private static final Map<Long, String> SERVER_LINES = new ConcurrentHashMap<>();
    private static final UserPrincipal OWNER = () -> "orca";

    /** It is switched off, and costly to make. */
    private static final class Shared {
        static final RequestPathMetricsCollector PATH_METRICS = new RequestPathMetricsCollector();
    }

    private Environment() {}

    @StandsIn("System.getProperty")
    public static @Nullable String property(String name) {
        Knob knob = KNOBS.get(name);
        Scene scene = knob == null ? null : Scene.current();
        return knob == null || scene == null
                ? PROPERTIES.get(name)
                : scene.setup().text(knob);
    }

    @StandsIn("System.getProperty")
    public static String property(String name, String otherwise) {
        String value = property(name);
        return value == null ? otherwise : value;
    }

    @StandsIn("System.getProperties")
    public static Properties properties() {
        return new Properties();
    }

    @StandsIn("Integer.getInteger")
    public static Integer integer(String name, int otherwise) {
        String value = property(name);
        return value == null ? otherwise : Integer.parseInt(value);
    }

    @StandsIn("Long.getLong")
    public static Long number(String name, long otherwise) {
        String value = property(name);
        return value == null ? otherwise : Long.parseLong(value);
    }

    @StandsIn("Boolean.getBoolean")
    public static boolean flag(String name) {
        return Boolean.parseBoolean(property(name));
    }

    @StandsIn("OrcaConfig.fromSystemProperties")
    public static OrcaConfig config() {
        return RunningServer.current().config();
    }

    @StandsIn("QuorumPeerConfig.isReconfigEnabled")
    public static boolean isReconfigEnabled() {
        return Scene.current().setup().has(Knob.RECONFIG);
    }

    @StandsIn("SnapStream.getStreamMode")
    public static SnapStream.StreamMode compression() {
        return Scene.current().setup().has(Knob.GZIP) ? SnapStream.StreamMode.GZIP : SnapStream.StreamMode.CHECKED;
    }

    @StandsIn("Runtime.maxMemory")
    public static long maxMemory(Runtime unused) {
        return RunningServer.HEAP_BYTES;
    }

    @StandsIn("ByteBuffer.allocateDirect")
    public static ByteBuffer allocateDirect(int bytes) {
        return ByteBuffer.allocate(bytes);
    }

    @StandsIn("FileChannel.map")
    public static ByteBuffer map(FileChannel channel, FileChannel.MapMode mode, long offset, long size) {
        return ((MemoryChannel) channel).mapped();
    }

    @StandsIn("Files.exists")
    public static boolean exists(Path path, LinkOption... options) {
        return ((MemoryPath) path).exists();
    }

    @StandsIn(value = "Files.list", in = "DataFolder")
    public static Stream<Path> list(Path folder) throws IOException {
        return ((MemoryPath) folder).system().provider().entries(folder).stream();
    }

    @StandsIn("Files.getOwner")
    public static UserPrincipal owner(Path path, LinkOption... options) {
        return OWNER;
    }

    /** ZooKeeper's base class insists on real folders, and then never uses them. */
    @StandsIn(value = "File.exists", in = "FileTxnSnapLog")
    public static boolean folderExists(File unused) {
        return true;
    }

    @StandsIn(value = "File.canWrite", in = "FileTxnSnapLog")
    public static boolean canWrite(File unused) {
        return true;
    }

    @StandsIn("ZKDatabase.calculateTxnLogSizeLimit")
    public static long logBytesWorthASync(ZKDatabase unused) {
        return 4 << 10;
    }

    @StandsIn("QuorumPeer.readLongFromFile")
    public static long epochOnFile(QuorumPeer peer, String name) {
        Storage storage = ((OrcaPeer) peer).replica().storage();
        return name.equals(QuorumPeer.CURRENT_EPOCH_FILENAME) ? storage.currentEpoch() : storage.acceptedEpoch();
    }

    /** Formatting its addresses would take a tenth of a schedule. */
    @StandsIn(value = "QuorumPeer$QuorumServer.toString", in = "QuorumMaj")
    public static String describe(QuorumPeer.QuorumServer server) {
        return SERVER_LINES.computeIfAbsent(
                server.type == QuorumPeer.LearnerType.OBSERVER ? -server.id : server.id, id -> server.toString());
    }

    @StandsIn("ChannelListener.new")
    public static ServerSocket unbound(InetSocketAddress unused) throws IOException {
        return new ServerSocket();
    }

    @StandsIn("Handshake.toLink")
    public static SocketLink toLink(Handshake handshake, Engine engine) {
        return ((QuorumSocket) handshake.socket()).toLink(engine);
    }

    @StandsIn("OrcaSessions.loopOf")
    public static @Nullable EventLoop loopOf(@Nullable ServerCnxn connection) {
        return connection instanceof SimulatedCnxn simulated ? simulated.loop() : null;
    }

    @StandsIn("ServiceUtils.requestSystemExit")
    public static void exit(int code) {
        RunningServer.current().exit();
        throw new ServerProcess.Death();
    }

    /** The error may be the death of the process itself. */
    @StandsIn(value = "Fatal.exit", in = "Snapshots")
    public static void exit(String reason, Throwable cause) {
        RunningServer.current().thrown(cause);
    }

    @StandsIn("LoggerFactory.getLogger")
    public static Logger logger(Class<?> source) {
        return new TraceLogger(source);
    }

    @StandsIn(value = "RequestPathMetricsCollector.new", in = "ZooKeeperServer")
    public static RequestPathMetricsCollector pathMetrics() {
        return Shared.PATH_METRICS;
    }

    @StandsIn("*.registerJMX")
    public static void registerJmx(Object unused) {}

    @StandsIn("*.unregisterJMX")
    public static void unregisterJmx(Object unused) {}

    @StandsIn("*.registerMetrics")
    public static void registerMetrics(Object unused) {}

    @StandsIn("*.unregisterMetrics")
    public static void unregisterMetrics(Object unused) {}

    @StandsIn("*.registerLearnerHandlerBean")
    public static void registerBean(Object leader, LearnerHandler learner, Socket socket) {}

    @StandsIn("QuorumPeer.updateRemotePeerMXBeans")
    public static void updateBeans(QuorumPeer peer, Map<Long, ?> members) {}
}
