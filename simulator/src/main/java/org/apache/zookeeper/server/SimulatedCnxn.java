package org.apache.zookeeper.server;

import dev.orca.server.link.Records;
import dev.orca.server.request.ClientMemory;
import dev.orca.server.request.Connection;
import dev.orca.server.request.Gated;
import dev.orca.server.request.OutputGate;
import dev.orca.server.request.Patrol;
import dev.orca.server.request.Portable;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.machine.Loop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Objects;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** What {@link OrcaNettyCnxn} is to a channel, to a simulated socket. Internal to Orca's simulator. */
@NullMarked
public final class SimulatedCnxn extends ServerCnxn implements Portable {
    /** The client at the other end, as far as the checks need a way around the wire. */
    public interface Caller {
        List<Id> identities();

        /** The header on the wire may name an older zxid than that of the tree which the reply is made from. */
        void replying(int xid, long zxid);
    }

    /** A client loop, with what its connections share. */
    public record Home(Loop loop, Patrol patrol, ClientMemory memory) {}

    private final SimulatedPort port;
    private final Endpoint socket;
    private final Home home;
    private final Caller caller;
    private final int number;
    private final Runnable onCarried;
    private final Connection connection;
    private final Runnable read = this::read;

    private @Nullable OutputGate outputs;
    private long sessionId;
    private int sessionTimeout;
    private boolean greeted;
    private boolean reading = true;

    /** Call it on the loop. */
    public SimulatedCnxn(
            SimulatedPort port, Endpoint socket, Home home, Caller caller, int number, Runnable onCarried) {
        super(port.server());
        this.port = port;
        this.socket = socket;
        this.home = home;
        this.caller = caller;
        this.number = number;
        this.onCarried = onCarried;
        this.outputs = Gated.outputsOf(zkServer);
        this.connection = new Connection(new SocketTransport(), outputs, home.patrol(), home.memory());
        caller.identities().forEach(this::addAuthInfo);
        port.cnxns.add(this);
        connection.open();
        socket.onReadable(() -> home.loop().deliver(read));
        read();
    }

    public Loop loop() {
        return home.loop();
    }

    private void read() {
        try {
            while (reading && socket.peek() != null) {
                take(ByteBuffer.wrap(Objects.requireNonNull(socket.read())));
            }
            if (reading && socket.atEnd()) {
                close(DisconnectReason.CHANNEL_DISCONNECTED);
            }
        } catch (IOException | ClientCnxnLimitException e) {
            close(DisconnectReason.IO_EXCEPTION);
        }
    }

    private void take(ByteBuffer packet) throws IOException, ClientCnxnLimitException {
        packetReceived(packet.remaining());
        if (!isZKServerRunning()) {
            throw new IOException("the server has stopped serving");
        }
        if (greeted) {
            RequestHeader header = new RequestHeader();
            ByteBufferInputStream.byteBuffer2Record(packet, header);
            connection.receive(header, RequestRecord.fromBytes(packet.slice()));
        } else {
            greeted = true;
            InputArchive archive = BinaryInputArchive.getArchive(new ByteBufferInputStream(packet));
            zkServer.processConnectRequest(this, protocolManager.deserializeConnectRequest(archive));
        }
    }

    @Override
    public int sendResponse(
            ReplyHeader header,
            @Nullable Record body,
            String tag,
            @Nullable String cacheKey,
            @Nullable Stat stat,
            int opCode)
            throws IOException {
        caller.replying(header.getXid(), header.getZxid());
        if (!OrcaReplies.send(this, connection, header, body) && !isStale()) {
            sendBuffer(serialize(header, body, tag, cacheKey, stat, opCode));
            decrOutstandingAndCheckThrottle(header);
        }
        return 0;
    }

    @Override
    protected byte[] serializeRecord(Record record) {
        return Records.serialise(record);
    }

    @Override
    public void process(WatchedEvent event, @Nullable List<ACL> acl) {
        try {
            zkServer.checkACL(this, acl, ZooDefs.Perms.READ, getAuthInfo(), event.getPath(), null);
            sendResponse(
                    new ReplyHeader(ClientCnxn.NOTIFICATION_XID, event.getZxid(), 0),
                    event.getWrapper(),
                    "notification");
        } catch (KeeperException.NoAuthException hidden) {
            return;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void process(WatchedEvent event) {
        process(event, null);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // ZooKeeper's signal is this very buffer.
    void sendBuffer(ByteBuffer... buffers) {
        if (buffers.length == 1 && buffers[0] == ServerCnxnFactory.closeConn) {
            connection.finish();
        } else {
            connection.send(buffers);
        }
    }

    @Override
    public void sendCloseSession() {
        sendBuffer(ServerCnxnFactory.closeConn);
    }

    @Override
    public void close(DisconnectReason reason) {
        if (connection.abandon(reason) || !socket.hasRoom()) {
            socket.reset();
        }
        closeSocket();
    }

    private void closeSocket() {
        setStale();
        if (port.cnxns.remove(this)) {
            port.removeCnxnFromSessionMap(this);
            zkServer.removeCnxn(this);
        }
        socket.close();
    }

    @Override
    void disableRecv(boolean wait) {
        connection.pause();
    }

    @Override
    void enableRecv() {
        connection.resume();
    }

    @Override
    public @Nullable OutputGate outputs() {
        return outputs;
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public void bindTo(ZooKeeperServer server, OutputGate gate) {
        OrcaFields.setServer(this, server);
        outputs = gate;
        onCarried.run();
    }

    @Override
    public long getSessionId() {
        return sessionId;
    }

    @Override
    void setSessionId(long id) {
        sessionId = id;
        port.addSession(id, this);
    }

    @Override
    public int getSessionTimeout() {
        return sessionTimeout;
    }

    @Override
    void setSessionTimeout(int millis) {
        sessionTimeout = millis;
    }

    @Override
    protected ServerStats serverStats() {
        return zkServer.serverStats();
    }

    @Override
    public InetSocketAddress getRemoteSocketAddress() {
        return port.getLocalAddress();
    }

    @Override
    public int getInterestOps() {
        return 0;
    }

    @Override
    public boolean isSecure() {
        return false;
    }

    @Override
    public Certificate[] getClientCertificateChain() {
        return new Certificate[0];
    }

    @Override
    public void setClientCertificateChain(Certificate[] chain) {}

    /** ZooKeeper keeps watchers in hash tables, whose order must not depend on addresses. */
    @Override
    public int hashCode() {
        return number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this;
    }

    private final class SocketTransport extends OrcaTransport {
        SocketTransport() {
            super(SimulatedCnxn.this);
        }

        @Override
        long sentBytes() {
            return connection.sentBytes();
        }

        @Override
        public boolean write(List<ByteBuffer[]> parts, int bytes, int messages) {
            ByteBuffer out = ByteBuffer.allocate(bytes);
            parts.forEach(message -> List.of(message).forEach(out::put));
            socket.send(List.of(out.array()));
            if (!socket.hasRoom()) {
                socket.whenThereIsRoom(() -> home.loop().deliver(connection::drained));
            }
            return socket.hasRoom();
        }

        @Override
        public void sendLater(Runnable task) {
            home.patrol().later(task);
        }

        @Override
        public void sendInTurn(Runnable task) {
            home.patrol().writeInTurn(task);
        }

        @Override
        public void announceInTurn(Runnable task) {
            home.patrol().announceInTurn(task);
        }

        @Override
        public void stopReading() {
            reading = false;
        }

        @Override
        public void startReading() {
            if (!reading) {
                reading = true;
                home.loop().execute(read);
            }
        }

        @Override
        public long pushUnsent() {
            return socket.unsentBytes();
        }

        @Override
        public boolean isOpen() {
            return !socket.isClosed();
        }

        @Override
        public void closeWhenSent() {
            closeSocket();
        }
    }
}
