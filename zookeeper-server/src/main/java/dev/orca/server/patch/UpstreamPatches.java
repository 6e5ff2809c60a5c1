package dev.orca.server.patch;

import dev.orca.server.patch.CallPatch.Construct;
import dev.orca.server.patch.CallPatch.Intercept;
import dev.orca.server.patch.CallPatch.Redirect;
import dev.orca.server.patch.CallPatch.Variable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/**
 * Every change that Orca makes to ZooKeeper's bytecode. Each redirects a known number of calls, and the build fails
 * if it finds another. The changed classes go into Orca's jar, which comes before ZooKeeper's on the class path.
 */
public final class UpstreamPatches {
    private static final String SERVER = "org/apache/zookeeper/server/";
    private static final String QUORUM = SERVER + "quorum/";
    private static final String VOTE_RECEIVER = QUORUM + "FastLeaderElection$Messenger$WorkerReceiver";
    private static final String LEADER_NEWS = QUORUM + "OrcaLeaderNews";
    private static final String VOTE_LINKS = QUORUM + "QuorumCnxManager";
    private static final String VOTE_LISTENER = VOTE_LINKS + "$Listener$ListenerHandler";
    private static final CallPatch BIND_FOR_MANY = new Intercept("bind(", QUORUM + "ChannelListener", "bindForMany");
    private static final String NETTY = SERVER + "NettyServerCnxnFactory";
    private static final String ORCA_NETTY = SERVER + "OrcaNettyFactory";
    private static final String FORCED_WRITES = "dev/orca/server/config/ForcedWrites";
    private static final String SHOWN = "dev/orca/server/config/ShownSettings";
    private static final CallPatch READ_ZOO_CFG =
            new Construct(QUORUM + "QuorumPeerConfig", "dev/orca/server/config/ZooCfg");
    private static final String TREE_CALLS = SERVER + "OrcaTreeCalls";
    private static final CallPatch UNLESS_DAMAGE = new Intercept(
            "error(Ljava/lang/String;Ljava/lang/Object;Ljava/lang/Object;", TREE_CALLS, "logUnlessDamage");

    private static final Variable NETTY_CNXN = new Variable(0, "L" + SERVER + "NettyServerCnxn;");
    private static final Variable NIO_CNXN = new Variable(0, "L" + SERVER + "NIOServerCnxn;");

    private record Patch(String className, String method, CallPatch change, int calls) {
        Patch(String className, String method, CallPatch change) {
            this(className, method, change, 1);
        }
    }

    private static final List<Patch> PATCHES = List.of(
            // ZooKeeper's main class starts Orca, and reads zoo.cfg as people save it.
            new Patch(
                    QUORUM + "QuorumPeerMain",
                    "getQuorumPeer",
                    new Construct(QUORUM + "QuorumPeer", QUORUM + "OrcaPeer")),
            new Patch(QUORUM + "QuorumPeerMain", "initializeAndRun", READ_ZOO_CFG),
            new Patch(SERVER + "ServerConfig", "parse", READ_ZOO_CFG),
            // So does ZooKeeperServerEmbedded, and with it Curator's TestingCluster.
            new Patch(
                    SERVER + "embedded/ZooKeeperServerEmbeddedImpl$1$1",
                    "<init>",
                    new CallPatch.Extend(QUORUM + "QuorumPeer", QUORUM + "OrcaPeer")),
            new Patch(SERVER + "embedded/ZooKeeperServerEmbeddedImpl", "<init>", READ_ZOO_CFG),
            new Patch(
                    SERVER + "ZooKeeperServerMain",
                    "runFromConfig",
                    new CallPatch.Factory(
                            SERVER + "ZooKeeperServer",
                            SERVER + "OrcaStandaloneServer",
                            "create",
                            new Variable(1, "L" + SERVER + "ServerConfig;"))),
            // A server on ZooKeeper's own storage keeps the promise of its mode by forcing what it writes.
            new Patch(
                    SERVER + "persistence/FileTxnLog",
                    "<init>",
                    new Redirect("getProperty(", FORCED_WRITES, "forceSync", false, "")),
            new Patch(
                    SERVER + "persistence/FileSnap",
                    "serialize",
                    new Redirect("getOutputStream(", FORCED_WRITES, "snapshotStream", false, "")),
            // A server that dies of an error exits, and not with zero.
            new Patch(
                    QUORUM + "QuorumPeerMain",
                    "main",
                    new Intercept("initializeAndRun(", QUORUM + "OrcaPeerLifecycle", "run")),
            new Patch(
                    SERVER + "ZooKeeperServerMain",
                    "main",
                    new Intercept("initializeAndRun(", SERVER + "OrcaLifecycle", "run")),
            new Patch(
                    SERVER + "ZooKeeperThread",
                    "<init>",
                    new Intercept("setUncaughtExceptionHandler(", SERVER + "OrcaLifecycle", "watch")),
            new Patch(
                    SERVER + "NIOServerCnxnFactory",
                    "<clinit>",
                    new Redirect(
                            "setDefaultUncaughtExceptionHandler(",
                            "dev/orca/server/exit/ThreadDeaths",
                            "offerDefault",
                            false,
                            "")),
            // The admin server waits for its name, and takes up renewed certificates.
            new Patch(
                    SERVER + "admin/JettyAdminServer",
                    "start",
                    new Intercept("start(", SERVER + "OrcaAdminPort", "start")),
            // An election after the leader's death does not wait for that leader.
            new Patch(
                    QUORUM + "FastLeaderElection",
                    "lookForLeader",
                    new Intercept(
                            "poll(",
                            QUORUM + "OrcaLastVotes",
                            "poll",
                            new Variable(4, "L" + QUORUM + "SyncedLearnerTracker;")),
                    2),
            // A vote may arrive just as this server stops leading.
            new Patch(VOTE_RECEIVER, "run", new Intercept("setLeadingVoteSet(", LEADER_NEWS, "setLeadingVoteSet")),
            new Patch(VOTE_RECEIVER, "run", new Intercept("reportLookingSid(", LEADER_NEWS, "reportLookingSid")),
            // Hundreds of observers can connect at once, and cost a voter no thread.
            new Patch(QUORUM + "Leader", "createServerSocket", BIND_FOR_MANY),
            new Patch(QUORUM + "ObserverMaster", "start", new CallPatch.Constant(10, 4096)),
            new Patch(
                    QUORUM + "ObserverMaster",
                    "run",
                    new Intercept("setSoTimeout(", QUORUM + "OrcaFollower", "prepareForObserver")),
            new Patch(VOTE_LISTENER, "createNewServerSocket", BIND_FOR_MANY),
            new Patch(
                    VOTE_LISTENER,
                    "createNewServerSocket",
                    new Construct("java/net/ServerSocket", QUORUM + "ChannelListener")),
            new Patch(
                    VOTE_LINKS,
                    "handleConnection",
                    new Construct(VOTE_LINKS + "$SendWorker", QUORUM + "OrcaVoteWorkers$Sender")),
            new Patch(
                    VOTE_LINKS,
                    "handleConnection",
                    new Construct(VOTE_LINKS + "$RecvWorker", QUORUM + "OrcaVoteWorkers$Receiver")),
            // Renewing a session allocates nothing.
            new Patch(
                    SERVER + "SessionTrackerImpl",
                    "<init>",
                    new Construct(SERVER + "ExpiryQueue", SERVER + "OrcaExpiryQueue")),
            // A witness wins no election, and shows nobody its empty tree.
            new Patch(
                    QUORUM + "QuorumPeer",
                    "run",
                    new Redirect(
                            "getBoolean(",
                            QUORUM + "OrcaPeer",
                            "mayServeReadOnly",
                            false,
                            "L" + QUORUM + "QuorumPeer;")),
            new Patch(
                    QUORUM + "FastLeaderElection",
                    "getPeerEpoch",
                    new Intercept("getCurrentEpoch(", QUORUM + "OrcaPeer", "epochInVotes")),
            // A reconfig gives no server a wildcard as its address, and no witness the place of a tree.
            new Patch(
                    SERVER + "PrepRequestProcessor",
                    "pRequest2Txn",
                    new Intercept("isQuorumSynced(", QUORUM + "OrcaAddresses", "isQuorumSynced")),
            // The leader builds its learners' handlers privately.
            new Patch(
                    QUORUM + "Leader$LearnerCnxAcceptor$LearnerCnxAcceptorHandler",
                    "acceptConnections",
                    new CallPatch.Factory(QUORUM + "LearnerHandler", QUORUM + "OrcaLearnerHandler", "create")),
            // Netty is the default, and both factories make connections that can hold their output back.
            new Patch(
                    SERVER + "ServerCnxnFactory",
                    "createFactory",
                    new Redirect("getProperty(", SERVER + "OrcaFactory", "className", true, "")),
            new Patch(
                    NETTY + "$CnxnChannelHandler",
                    "channelActive",
                    new Construct(SERVER + "NettyServerCnxn", SERVER + "OrcaNettyCnxn")),
            // A request can be read and put off.
            new Patch(
                    SERVER + "NettyServerCnxn",
                    "receiveMessage",
                    new Intercept("processPacket(", SERVER + "OrcaNettyCnxn", "receive")),
            // One that is over jute.maxbuffer is skipped, and gets an error.
            new Patch(
                    SERVER + "NettyServerCnxn",
                    "receiveMessage",
                    new Intercept("getInt(", SERVER + "OrcaNettyCnxn", "length", NETTY_CNXN)),
            new Patch(
                    SERVER + "NettyServerCnxn",
                    "receiveMessage",
                    new Intercept("isReadable(", SERVER + "OrcaNettyCnxn", "hasInput", NETTY_CNXN)),
            new Patch(
                    SERVER + "NIOServerCnxn",
                    "readLength",
                    new Intercept("getInt(", SERVER + "OrcaNioCnxn", "length", NIO_CNXN)),
            new Patch(
                    SERVER + "NIOServerCnxn", "doIO", new Intercept("read(", SERVER + "OrcaNioCnxn", "read", NIO_CNXN)),
            // A connection can be carried into the next role.
            new Patch(SERVER + "ServerCnxn", "<init>", new CallPatch.Unfinal("zkServer")),
            // A lack of memory is not one connection's failure.
            new Patch(
                    NETTY + "$CnxnChannelHandler",
                    "exceptionCaught",
                    new Intercept("warn(", SERVER + "OrcaNettyCnxn", "failed")),
            // Clients and the quorum share an event loop.
            new Patch(
                    NETTY, "<init>", new Redirect("newNioOrEpollEventLoopGroup(I)", ORCA_NETTY, "newLoops", false, "")),
            new Patch(
                    NETTY,
                    "<init>",
                    new Redirect("newNioOrEpollEventLoopGroup()", ORCA_NETTY, "newWorkers", false, "L" + NETTY + ";")),
            new Patch(
                    NETTY,
                    "<init>",
                    new Redirect("nioOrEpollServerSocketChannel(", ORCA_NETTY, "serverChannel", false, "")),
            // That loop must not wait for a TLS handshake, or for a four-letter word.
            new Patch(
                    NETTY,
                    "<init>",
                    new Construct("org/apache/zookeeper/common/ClientX509Util", "dev/orca/server/request/ClientTls")),
            new Patch(
                    SERVER + "NettyServerCnxn",
                    "checkFourLetterWord",
                    new Construct(SERVER + "command/CommandExecutor", SERVER + "command/OrcaCommandExecutor")),
            // The commands that show the configuration show Orca's keys too.
            new Patch(SERVER + "admin/Commands$ConfCommand", "runGet", new Intercept("toMap(", SHOWN, "toMap")),
            new Patch(SERVER + "command/ConfCommand", "commandRun", new Intercept("dumpConf(", SHOWN, "dumpConf")),
            // A session's close is parsed as it was written, whatever this server's own setting.
            new Patch(
                    SERVER + "util/SerializeUtils",
                    "deserializeTxn",
                    new Redirect("isCloseSessionTxnEnabled(", SERVER + "OrcaCloseSession", "listsPaths", false, "[B")),
            // Every server has Orca's tree, with exact snapshots, and no reply shows damage to it.
            new Patch(SERVER + "ZKDatabase", "createDataTree", new Construct(SERVER + "DataTree", SERVER + "OrcaTree")),
            new Patch(
                    SERVER + "util/SerializeUtils",
                    "deserializeSnapshot",
                    new Intercept("deserialize(", TREE_CALLS, "deserialize", new Variable(2, "Ljava/util/Map;"))),
            new Patch(SERVER + "ZooKeeperServer", "takeSnapshot", new Intercept("save(", TREE_CALLS, "save")),
            new Patch(
                    SERVER + "ZooKeeperServer",
                    "<init>",
                    new Construct(SERVER + "ResponseCache", "dev/orca/server/tree/VerifiedReplies"),
                    2),
            new Patch(SERVER + "PrepRequestProcessor", "pRequestHelper", UNLESS_DAMAGE, 2),
            new Patch(SERVER + "FinalRequestProcessor", "processRequest", UNLESS_DAMAGE, 2),
            // A value is verified where its reply is made, and is not copied on the way there.
            new Patch(
                    SERVER + "FinalRequestProcessor",
                    "handleGetDataRequest",
                    new CallPatch.Factory(
                            "org/apache/zookeeper/data/Stat",
                            SERVER + "OrcaReplies",
                            "statFor",
                            new Variable(2, "L" + SERVER + "ServerCnxn;"))),
            // mntr has something to say while there is no leader.
            new Patch(
                    SERVER + "command/CommandExecutor",
                    "getCommand",
                    new Construct(SERVER + "command/MonitorCommand", SERVER + "command/OrcaMonitorCommand")),
            // srvr and stat know a witness.
            new Patch(
                    SERVER + "command/CommandExecutor",
                    "getCommand",
                    new Construct(SERVER + "command/StatCommand", SERVER + "command/OrcaStatCommand")),
            // A snapshot or a restore that fails says why.
            new Patch(
                    SERVER + "admin/Commands",
                    "<clinit>",
                    new Construct(SERVER + "admin/Commands$RestoreCommand", "dev/orca/server/admin/RestoreCommand")),
            new Patch(
                    SERVER + "admin/Commands",
                    "<clinit>",
                    new Construct(SERVER + "admin/Commands$SnapshotCommand", "dev/orca/server/admin/SnapshotCommand")));

    private UpstreamPatches() {}

    /** Writes the patched classes under the folder that is the only argument. */
    public static void main(String[] arguments) throws IOException, URISyntaxException {
        Path jar = Path.of(ZooKeeper.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Map<String, byte[]> patched = new HashMap<>();
        try (ZipFile upstream = new ZipFile(jar.toFile())) {
            for (Patch patch : PATCHES) {
                byte[] before = patched.get(patch.className());
                patched.put(patch.className(), apply(patch, before != null ? before : read(upstream, patch)));
            }
        }
        for (Map.Entry<String, byte[]> result : patched.entrySet()) {
            Path file = Path.of(arguments[0], result.getKey() + ".class");
            Files.createDirectories(file.getParent());
            Files.write(file, result.getValue());
        }
    }

    private static byte[] read(ZipFile upstream, Patch patch) throws IOException {
        ZipEntry entry = upstream.getEntry(patch.className() + ".class");
        if (entry == null) {
            throw new IllegalStateException(patch + " no longer applies: its class is gone");
        }
        try (InputStream in = upstream.getInputStream(entry)) {
            return in.readAllBytes();
        }
    }

    private static byte[] apply(Patch patch, byte[] original) {
        AtomicInteger changed = new AtomicInteger();
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        ClassVisitor patcher = new ClassVisitor(OpenedClassReader.ASM_API, writer) {
            @Override
            public void visit(
                    int version,
                    int access,
                    String name,
                    @Nullable String signature,
                    String parent,
                    String[] interfaces) {
                super.visit(version, access, name, signature, patch.change().superclass(parent), interfaces);
            }

            @Override
            public FieldVisitor visitField(
                    int access, String name, String type, @Nullable String signature, @Nullable Object value) {
                return super.visitField(patch.change().fieldAccess(name, access), name, type, signature, value);
            }

            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String type, @Nullable String signature, String @Nullable [] exceptions) {
                MethodVisitor method = super.visitMethod(access, name, type, signature, exceptions);
                return name.equals(patch.method()) ? patch.change().apply(method, changed) : method;
            }
        };
        new ClassReader(original).accept(patcher, 0);
        if (changed.get() != patch.calls()) {
            throw new IllegalStateException(patch + " no longer applies: it matches " + changed + " calls");
        }
        return writer.toByteArray();
    }
}
