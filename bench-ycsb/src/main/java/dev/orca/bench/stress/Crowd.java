package dev.orca.bench.stress;

import dev.orca.ensemble.Server;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Callers that share one thread. For one thread. */
final class Crowd implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    /** As ZooKeeper's client. */
    private static final Duration USUAL_PAUSE = Duration.ofSeconds(1);

    private static final int JOINING_AT_ONCE = 40;

    private final EventLoopGroup loop = new NioEventLoopGroup(1);
    private final List<Caller> callers = new ArrayList<>();
    private long expiredAndForgotten;

    Caller one(Server server) throws IOException, InterruptedException {
        return join(1, List.of(server), null).get(0);
    }

    List<Caller> join(int count, List<Server> servers, @Nullable SslContext tls)
            throws IOException, InterruptedException {
        return join(count, new Caller.Habits(servers, Duration.ofSeconds(30), USUAL_PAUSE, tls));
    }

    /** Returns once all have a session. They are spread evenly over their servers. */
    List<Caller> join(int count, Caller.Habits habits) throws IOException, InterruptedException {
        List<Caller> joined = new ArrayList<>();
        while (joined.size() < count) {
            List<CompletableFuture<?>> wave = new ArrayList<>();
            while (joined.size() < count && wave.size() < JOINING_AT_ONCE) {
                Caller caller = new Caller(loop.next(), habits, joined.size());
                joined.add(caller);
                callers.add(caller);
                caller.open();
                wave.add(caller.ask(Ask.get("/")));
            }
            await(wave);
        }
        return joined;
    }

    /** Closes every session so far. */
    void leave() throws IOException, InterruptedException {
        await(callers.stream().map(caller -> caller.attempt(Ask.CLOSE_SESSION)).toList());
        expiredAndForgotten = lostSessions();
        callers.clear();
    }

    long lostSessions() {
        return expiredAndForgotten + callers.stream().filter(Caller::expired).count();
    }

    static void await(CompletableFuture<?> answer) throws IOException, InterruptedException {
        try {
            answer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException("a request failed: " + e.getCause(), e);
        } catch (TimeoutException e) {
            throw new IOException("a request got no answer in " + PATIENCE.toSeconds() + " s", e);
        }
    }

    static void await(List<? extends CompletableFuture<?>> answers) throws IOException, InterruptedException {
        await(CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new)));
    }

    @Override
    public void close() {
        callers.forEach(Caller::abandon);
        loop.shutdownGracefully(0, PATIENCE.toSeconds(), TimeUnit.SECONDS).syncUninterruptibly();
    }
}
