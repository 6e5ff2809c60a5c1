package dev.orca.server.request;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.DefaultEventLoop;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private final EventLoop loop = new DefaultEventLoop();
    private final List<String> ran = new ArrayList<>();
    private final CountDownLatch done = new CountDownLatch(1);
    private long now;
    private final Turns turns = new Turns(loop, () -> now);

    @AfterEach
    void stop() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    @Test
    void otherWorkRunsAfterEachRound() throws InterruptedException {
        loop.execute(() -> {
            for (String name : List.of("a", "b", "c", "d")) {
                turns.execute(() -> {
                    now += Turns.ROUND_NANOS / 2;
                    ran.add(name);
                });
            }
            turns.execute(done::countDown);
            loop.execute(() -> ran.add("heartbeat"));
        });

        done.await();

        assertThat(ran).containsExactly("a", "b", "heartbeat", "c", "d");
    }

    @Test
    void aTaskThatThrowsStopsNoOther() throws InterruptedException {
        loop.execute(() -> {
            turns.execute(() -> {
                throw new IllegalStateException("on purpose");
            });
            turns.execute(done::countDown);
        });

        assertThat(done.await(1, TimeUnit.MINUTES)).isTrue();
    }
}
