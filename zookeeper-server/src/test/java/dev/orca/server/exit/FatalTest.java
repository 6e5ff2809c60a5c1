package dev.orca.server.exit;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.EventLoopGroup;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.zookeeper.server.quorum.OrcaPeer;
import org.apache.zookeeper.util.ServiceUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** As an application that embeds the server, and takes its requests to exit. */
class FatalTest {
    private final BlockingQueue<Integer> exits = new LinkedBlockingQueue<>();

    @BeforeEach
    void forbidExits() {
        ServiceUtils.setSystemExitProcedure(exits::add);
    }

    @AfterEach
    void allowExits() {
        ServiceUtils.setSystemExitProcedure(ServiceUtils.SYSTEM_EXIT);
    }

    @Test
    void aTaskThatRunsOutOfMemoryEndsTheProcess() throws Exception {
        Runnable task = Fatal.guarded(() -> {
            throw new IllegalStateException(new OutOfMemoryError("Cannot reserve direct buffer memory"));
        });

        assertThatThrownBy(task::run).isInstanceOf(IllegalStateException.class);

        assertThat(exits.poll(1, MINUTES)).isOne();
    }

    @Test
    void soDoesThePeersDeath() throws Exception {
        OrcaPeer peer = new OrcaPeer();

        peer.getUncaughtExceptionHandler().uncaughtException(peer, new StackOverflowError());

        assertThat(exits.poll(1, MINUTES)).isOne();
    }

    @Test
    void soDoesALoopThatEndsUnasked() throws Exception {
        EventLoopGroup loops = new EssentialLoops("test", 1);

        loops.next().shutdownGracefully(0, 0, SECONDS);

        assertThat(exits.poll(1, MINUTES)).isOne();
    }

    @Test
    void loopsThatAreShutDownAskForNoExit() throws Exception {
        EventLoopGroup loops = new EssentialLoops("test", 1);
        Thread loop = loops.submit(Thread::currentThread).get();

        loops.shutdownGracefully(0, 0, SECONDS);
        loop.join();

        assertNoExit();
    }

    @Test
    void norDoesAPeerThatTripsOverItsOwnShutdown() throws Exception {
        OrcaPeer peer = new OrcaPeer() {
            @Override
            public boolean isRunning() {
                return false;
            }
        };

        peer.getUncaughtExceptionHandler().uncaughtException(peer, new NullPointerException());

        assertNoExit();
    }

    private void assertNoExit() throws InterruptedException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("orca-exit")) {
                thread.join();
            }
        }
        assertThat(exits).isEmpty();
    }
}
