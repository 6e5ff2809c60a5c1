package dev.orca.server.repair;

import dev.orca.core.repair.Message;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Questions and answers over the wire, in both directions. Safe for any thread. */
final class Exchanges implements Peers, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);
    private static final int MAX_WAITING_QUESTIONS = 32;

    /** An answer that is being put together. */
    private static final class Awaited {
        final long server;
        final CompletableFuture<byte[]> answer = new CompletableFuture<>();
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private int nextIndex;

        Awaited(long server) {
            this.server = server;
        }

        synchronized void add(Frame frame) {
            if (frame.index() == nextIndex) {
                ByteBuffer payload = frame.payload();
                bytes.write(payload.array(), payload.arrayOffset(), payload.remaining());
                if (++nextIndex == frame.count()) {
                    answer.complete(bytes.toByteArray());
                }
            }
        }
    }

    private final Wire wire;
    private final Answers answers;
    private final Map<Long, Awaited> awaited = new ConcurrentHashMap<>();
    /** Starts at random, since an answer to the previous process may still be queued at the other end. */
    private final AtomicLong lastExchange =
            new AtomicLong(ThreadLocalRandom.current().nextLong());

    private final AtomicLong receivedBytes = new AtomicLong();
    private final ThreadPoolExecutor answering = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING_QUESTIONS),
            new DefaultThreadFactory("orca-lend", true),
            new ThreadPoolExecutor.DiscardPolicy());

    Exchanges(Wire wire, Answers answers) {
        this.wire = wire;
        this.answers = answers;
    }

    @Override
    public <T extends Message> Map<Long, T> ask(Set<Long> servers, Message question, Class<T> kind, Duration timeout)
            throws IOException, InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        Map<Long, Awaited> asked = new HashMap<>();
        try {
            for (long server : servers) {
                if (wire.connected(server)) {
                    long exchange = lastExchange.incrementAndGet();
                    Awaited answer = new Awaited(server);
                    asked.put(exchange, answer);
                    awaited.put(exchange, answer);
                    wire.send(server, Frame.of(exchange, question));
                }
            }
            Map<Long, T> found = new TreeMap<>();
            for (Awaited one : asked.values()) {
                await(one, deadline).filter(kind::isInstance).ifPresent(got -> found.put(one.server, kind.cast(got)));
            }
            return found;
        } finally {
            awaited.keySet().removeAll(asked.keySet());
        }
    }

    private Optional<Message> await(Awaited one, long deadline) throws InterruptedException {
        long sliceNanos = TimeUnit.MILLISECONDS.toNanos(100);
        while (true) {
            long left = deadline - System.nanoTime();
            try {
                return Optional.of(
                        MessageCodec.decode(one.answer.get(Math.min(left, sliceNanos), TimeUnit.NANOSECONDS)));
            } catch (TimeoutException e) {
                if (left <= sliceNanos || !wire.connected(one.server)) {
                    return Optional.empty();
                }
            } catch (IOException | ExecutionException e) {
                LOG.warn("Ignoring an answer from server {}: {}", one.server, e.getMessage());
                return Optional.empty();
            }
        }
    }

    /** Called on the thread that reads the connection, so it only hands over. */
    void receive(long server, byte[] bytes) {
        try {
            Frame frame = Frame.parse(bytes);
            Awaited answer = awaited.get(frame.exchange());
            if (!frame.answer()) {
                byte[] payload = new byte[frame.payload().remaining()];
                frame.payload().get(payload);
                Message question = MessageCodec.decode(payload);
                answering.execute(() -> answer(server, frame, question));
            } else if (answer != null && answer.server == server) {
                receivedBytes.addAndGet(bytes.length);
                answer.add(frame);
            }
        } catch (IOException e) {
            LOG.warn("Ignoring a message from server {}: {}", server, e.getMessage());
        }
    }

    /** The size of all answers so far. */
    long receivedBytes() {
        return receivedBytes.get();
    }

    private void answer(long server, Frame asking, Message question) {
        long exchange = asking.exchange();
        try {
            try {
                Message answer = answers.to(question);
                send(
                        server,
                        exchange,
                        answer instanceof Message.Status status && !asking.readsLineage()
                                ? status.withoutLineage()
                                : answer);
            } catch (IOException e) {
                LOG.warn("Cannot give server {} what it asks for: {}", server, e.toString());
                send(server, exchange, new Message.Nothing());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void send(long server, long exchange, Message answer) throws IOException {
        for (byte[] frame : Frame.split(exchange, true, MessageCodec.encode(answer))) {
            wire.send(server, frame);
        }
    }

    @Override
    public void close() {
        answering.shutdownNow();
    }
}
