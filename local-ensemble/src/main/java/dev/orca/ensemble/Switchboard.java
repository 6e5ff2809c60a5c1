package dev.orca.ensemble;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Carries every connection between an ensemble's servers, on one thread. The agent in each server dials it. */
final class Switchboard implements AutoCloseable {
    private static final int MAX_CALLS = 1024;
    private static final long SHORT_WAIT_NANOS = 250_000;

    private final Selector selector = Selector.open();
    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final SelectionKey listenerKey;
    private final Map<Integer, Integer> serverIdByPort = new HashMap<>();

    // Guarded by this, which the thread holds for each round. So no byte crosses a link once it is blocked.
    private final Links links = new Links();
    private final List<Call> calls = new ArrayList<>();
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(64 << 10);
    private boolean closed;

    private Switchboard(List<Member> members) throws IOException {
        for (Member member : members) {
            serverIdByPort.put(member.quorumPort(), member.id());
            serverIdByPort.put(member.electionPort(), member.id());
            serverIdByPort.put(member.clientPort(), member.id());
        }
        listener.bind(Ports.address(0), MAX_CALLS).configureBlocking(false);
        listenerKey = listener.register(selector, SelectionKey.OP_ACCEPT);
    }

    static Switchboard open(List<Member> members) throws IOException {
        Switchboard switchboard = new Switchboard(members);
        Thread thread = new Thread(switchboard::run, "ensemble-switchboard");
        thread.setDaemon(true);
        thread.start();
        return switchboard;
    }

    int port() {
        return listener.socket().getLocalPort();
    }

    synchronized void change(Consumer<Links> change) {
        change.accept(links);
        if (!closed) {
            selector.wakeup();
        }
    }

    synchronized long deliveredBytes(int fromId, int toId) {
        return links.between(fromId, toId).deliveredBytes;
    }

    private void run() {
        try (selector) {
            for (long waitNanos = round(); waitNanos >= 0; waitNanos = round()) {
                long waitMs = TimeUnit.NANOSECONDS.toMillis(waitNanos);
                if (waitMs > 0) {
                    selector.select(waitMs);
                } else {
                    // A selector counts in whole milliseconds, which is too coarse for a link's delay.
                    LockSupport.parkNanos(Math.min(waitNanos, SHORT_WAIT_NANOS));
                    selector.selectNow();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("the network between the servers has failed", e);
        }
    }

    /** Returns how long to wait for a socket, or -1 once closed. */
    private synchronized long round() throws IOException {
        if (closed) {
            return -1;
        }
        if (selector.selectedKeys().contains(listenerKey)) {
            accept();
        }
        long nowNanos = System.nanoTime();
        long waitNanos = TimeUnit.MINUTES.toNanos(1);
        for (Call call : calls) {
            waitNanos = Math.min(waitNanos, call.advance(nowNanos));
        }
        calls.removeIf(Call::isClosed);
        selector.selectedKeys().clear();
        return waitNanos;
    }

    private void accept() throws IOException {
        for (SocketChannel request = listener.accept(); request != null; request = listener.accept()) {
            if (calls.size() < MAX_CALLS) {
                calls.add(new Call(request, selector, links, serverIdByPort, scratch));
            } else {
                request.close();
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        calls.forEach(Call::close);
        listener.close();
        selector.wakeup();
    }
}
