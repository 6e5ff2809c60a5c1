package dev.orca.simulator.client;

import dev.orca.server.link.Records;
import dev.orca.simulator.check.Operation;
import dev.orca.simulator.check.Origin;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.server.ClientPort;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.jspecify.annotations.Nullable;

/** One connection of a client's: the framing, and the requests in flight. */
final class Line implements ClientPort.Caller {

    /** A request that waits for its reply. */
    static final class InFlight {
        final int xid;
        final Operation operation;
        long treeZxid;

        InFlight(int xid, Operation operation) {
            this.xid = xid;
            this.operation = operation;
        }
    }

    private final Client client;
    private final Endpoint socket;
    private final int server;
    private final ArrayDeque<InFlight> inFlight = new ArrayDeque<>();
    private final ByteBuf input = Unpooled.buffer(128);
    private @Nullable Origin origin;
    private boolean dawdling;

    Line(Client client, Endpoint socket, int server) {
        this.client = client;
        this.socket = socket;
        this.server = server;
        socket.onReadable(this::read);
    }

    @Override
    public List<Id> identities() {
        return client.identities();
    }

    @Override
    public void accepted(Origin by) {
        origin = by;
    }

    @Override
    public void carried(Origin into) {
        origin = into;
        client.carried(this);
    }

    @Override
    public void replying(int xid, long zxid) {
        for (InFlight request : inFlight) {
            if (request.xid == xid) {
                request.treeZxid = zxid;
                return;
            }
        }
    }

    void send(Record... parts) {
        socket.send(List.of(Records.serialise(parts)));
    }

    /** @param number goes behind a write, where the server reads no further */
    void send(int xid, Operation operation, int number) {
        inFlight.add(new InFlight(xid, operation));
        RequestHeader header = new RequestHeader(xid, operation.type());
        send(header, operation.request(), new CreateSessionTxn(number));
    }

    private void read() {
        while (!dawdling && socket.peek() != null) {
            input.writeBytes(socket.read());
            client.heard();
            if (client.readsSlowly()) {
                dawdling = true;
                client.scene().at(client.scene().now() + client.slowReadNanos(), () -> {
                    dawdling = false;
                    read();
                });
            }
            while (!socket.isClosed()
                    && input.readableBytes() >= Integer.BYTES
                    && input.readableBytes() >= Integer.BYTES + input.getInt(input.readerIndex())) {
                client.receive(input.readSlice(input.readInt()));
            }
            input.discardReadBytes();
        }
        if (!socket.isClosed() && socket.atEnd()) {
            client.hangUp("server " + server + " has closed the connection");
        }
    }

    boolean isClosingSession() {
        return inFlight.stream().anyMatch(request -> request.operation.type() == OpCode.closeSession);
    }

    boolean isIdle() {
        return inFlight.isEmpty() && !dawdling;
    }

    Endpoint socket() {
        return socket;
    }

    int server() {
        return server;
    }

    Origin origin() {
        return Objects.requireNonNull(origin);
    }

    ArrayDeque<InFlight> inFlight() {
        return inFlight;
    }
}
