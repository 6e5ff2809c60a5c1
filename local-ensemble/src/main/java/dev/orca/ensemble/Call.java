package dev.orca.ensemble;

import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import dev.orca.agent.NetworkHooks;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One connection between two servers, from the caller's request to the last byte. See {@link NetworkHooks} for the
 * request. The {@link Switchboard}'s thread owns it.
 */
final class Call {
    /** A caller that was told a port and does not dial it within this time has died. */
    private static final long DIAL_LIMIT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final long NEVER = Long.MAX_VALUE;

    /** A stage of the call. It returns how long until it must run again even if no socket is ready. */
    private interface Stage {
        long advance(long nowNanos) throws IOException;
    }

    private final Selector selector;
    private final Links links;
    private final Map<Integer, Integer> serverIdByPort;
    private final ByteBuffer scratch;
    private final SocketChannel request;
    private final ByteBuffer requestBytes = ByteBuffer.allocate(NetworkHooks.REQUEST_BYTES);
    private final List<SelectableChannel> channels = new ArrayList<>();
    private Stage stage = now -> readRequest();
    private boolean closed;

    Call(
            SocketChannel request,
            Selector selector,
            Links links,
            Map<Integer, Integer> serverIdByPort,
            ByteBuffer scratch)
            throws IOException {
        this.selector = selector;
        this.links = links;
        this.serverIdByPort = serverIdByPort;
        this.scratch = scratch;
        this.request = request;
        register(request, OP_READ);
    }

    long advance(long nowNanos) {
        try {
            return stage.advance(nowNanos);
        } catch (IOException e) {
            return close();
        }
    }

    boolean isClosed() {
        return closed;
    }

    private long readRequest() throws IOException {
        if (request.read(requestBytes) < 0) {
            return close();
        }
        if (requestBytes.hasRemaining()) {
            return NEVER;
        }
        if (requestBytes.flip().getInt() != NetworkHooks.PROTOCOL_VERSION) {
            return close();
        }
        int callerId = requestBytes.getInt();
        int port = requestBytes.getInt();
        Integer calleeId = serverIdByPort.get(port);
        if (calleeId == null) {
            answer(port);
            return close();
        }
        Links.Link out = links.between(callerId, calleeId);
        Links.Link back = links.between(calleeId, callerId);
        return enter(now -> awaitOpenLink(port, out, back));
    }

    private long awaitOpenLink(int port, Links.Link out, Links.Link back) throws IOException {
        if (callerGaveUp()) {
            return close();
        }
        if (out.blocked || back.blocked) {
            return NEVER;
        }
        SocketChannel callee = SocketChannel.open();
        SelectionKey key = register(callee, OP_CONNECT);
        return enter(now -> reachCallee(key, callee, port, out, back, now));
    }

    private long reachCallee(
            SelectionKey key, SocketChannel callee, int port, Links.Link out, Links.Link back, long nowNanos)
            throws IOException {
        if (callerGaveUp()) {
            return close();
        }
        try {
            if (!(callee.isConnectionPending() ? callee.finishConnect() : callee.connect(Ports.address(port)))) {
                return NEVER;
            }
        } catch (ConnectException e) {
            answer(NetworkHooks.REFUSED);
            return close();
        }
        key.interestOps(0);
        ServerSocketChannel door = ServerSocketChannel.open();
        register(door, OP_ACCEPT);
        answer(door.bind(Ports.address(0)).socket().getLocalPort());
        return enter(now -> awaitCaller(door, key, out, back, now - nowNanos));
    }

    private long awaitCaller(
            ServerSocketChannel door, SelectionKey calleeKey, Links.Link out, Links.Link back, long waitedNanos)
            throws IOException {
        SocketChannel caller = door.accept();
        if (caller == null) {
            return waitedNanos > DIAL_LIMIT_NANOS ? close() : DIAL_LIMIT_NANOS - waitedNanos;
        }
        door.close();
        SelectionKey callerKey = register(caller, OP_READ);
        SocketChannel callee = (SocketChannel) calleeKey.channel();
        caller.setOption(StandardSocketOptions.TCP_NODELAY, true);
        callee.setOption(StandardSocketOptions.TCP_NODELAY, true);
        Pipe forward = new Pipe(caller, callee, out);
        Pipe backward = new Pipe(callee, caller, back);
        return enter(now -> relay(callerKey, forward, calleeKey, backward, now));
    }

    private long relay(SelectionKey callerKey, Pipe forward, SelectionKey calleeKey, Pipe backward, long nowNanos) {
        long waitNanos = Math.min(pump(callerKey, forward, nowNanos), pump(calleeKey, backward, nowNanos));
        if (isOver(forward, backward) || isOver(backward, forward)) {
            return close();
        }
        callerKey.interestOps((forward.wantsToRead() ? OP_READ : 0) | (backward.wantsToWrite() ? OP_WRITE : 0));
        calleeKey.interestOps((backward.wantsToRead() ? OP_READ : 0) | (forward.wantsToWrite() ? OP_WRITE : 0));
        return waitNanos;
    }

    /** The other side may learn that a server has gone only once that news could have crossed the link. */
    private static boolean isOver(Pipe fromServer, Pipe toServer) {
        return fromServer.isFinished() && (toServer.isFinished() || toServer.isSinkBroken());
    }

    private long pump(SelectionKey sourceKey, Pipe pipe, long nowNanos) {
        if (pipe.wantsToRead() && selector.selectedKeys().contains(sourceKey)) {
            pipe.read(scratch, nowNanos);
        }
        return pipe.deliver(nowNanos);
    }

    private long enter(Stage next) {
        stage = next;
        return 0;
    }

    private boolean callerGaveUp() throws IOException {
        return request.read(scratch.clear()) != 0;
    }

    private void answer(int port) throws IOException {
        request.write(ByteBuffer.allocate(Integer.BYTES).putInt(port).flip());
        request.close();
    }

    private SelectionKey register(SelectableChannel channel, int operations) throws IOException {
        channels.add(channel);
        return channel.configureBlocking(false).register(selector, operations);
    }

    long close() {
        closed = true;
        for (SelectableChannel channel : channels) {
            try {
                channel.close();
            } catch (IOException e) {
                // The descriptor is released all the same.
            }
        }
        // The selector lets go of closed sockets only in its next round.
        return 0;
    }
}
