package dev.orca.server.request;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.server.request.Handshakes.Handshake;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** One worker, which runs when the test says so. */
class HandshakesTest {
    private static final Future<?> DONE = ImmediateEventExecutor.INSTANCE.newSucceededFuture(null);
    private static final Future<?> GONE = ImmediateEventExecutor.INSTANCE.newFailedFuture(new ClosedChannelException());
    private static final byte[] CLIENT_HELLO = {22, 3, 3};

    private final ArrayDeque<Runnable> worker = new ArrayDeque<>();
    private final Handshakes handshakes = new Handshakes(worker::add, 1);
    private final List<String> done = new ArrayList<>();

    @Test
    void thoseThatAreBegunGoFirstAndThenTheNewest() {
        Handshake begun = begin("hello");
        work();
        begin("older");
        begun.execute(() -> done.add("certificate"));
        begin("newer");

        work();

        assertThat(done).containsExactly("hello", "certificate", "newer", "older");
    }

    @Test
    void aClientThatHasGoneCostsNoWorkAndNoPlace() {
        Handshake gone = begin("gone");
        for (int i = 1; i < Handshakes.MOST_WAITING; i++) {
            begin("waiting");
        }
        assertThatThrownBy(() -> begin("refused")).isInstanceOf(RejectedExecutionException.class);

        gone.end(GONE);
        begin("admitted");
        work();

        assertThat(done).contains("admitted").doesNotContain("gone", "refused");
    }

    @Test
    void aServerThatDoesNotServeTurnsAwayOnlyTlsAndOnlyInACrowd() {
        Handshake first = begin("first");
        for (int i = 0; i < Handshakes.CROWD; i++) {
            begin("crowd");
        }
        assertThat(admits(CLIENT_HELLO, false)).isFalse();
        assertThat(admits(CLIENT_HELLO, true)).isTrue();
        assertThat(admits("ruok".getBytes(US_ASCII), false)).isTrue();

        first.end(DONE);

        assertThat(admits(CLIENT_HELLO, false)).isTrue();
    }

    private boolean admits(byte[] firstBytes, boolean serving) {
        EmbeddedChannel channel = new EmbeddedChannel(new FutileHandshakes(handshakes, () -> serving));
        boolean passed = channel.writeInbound(Unpooled.wrappedBuffer(firstBytes));
        assertThat(channel.isOpen()).isEqualTo(passed);
        return passed;
    }

    private Handshake begin(String name) {
        Handshake handshake = handshakes.next();
        handshake.execute(() -> done.add(name));
        return handshake;
    }

    private void work() {
        while (!worker.isEmpty()) {
            worker.remove().run();
        }
    }
}
