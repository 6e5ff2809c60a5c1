package dev.orca.server.engine;

import dev.orca.core.Disk;
import dev.orca.core.Store;
import dev.orca.server.exit.Fatal;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * What a role needs done that may block. The thread that waits for the role's end does it, so none outlasts the role. The
 * core has at most a few jobs under way, and one long read for each learner.
 */
public final class Chores {
    private static final Executor LONG_READS =
            Executors.newCachedThreadPool(new DefaultThreadFactory("orca-sync", true));

    private final Engine engine;
    private final BlockingQueue<Engine.Step> waiting = new LinkedBlockingQueue<>();

    public Chores(Engine engine) {
        this.engine = engine;
        var unused = engine.ended().thenRun(() -> waiting.add(() -> {}));
    }

    /** For work of a learner's sync, on a thread that lives no longer than a minute beyond it. */
    public static void aside(Runnable work) {
        LONG_READS.execute(Fatal.guarded(work));
    }

    public void add(Engine.Step chore) {
        waiting.add(chore);
    }

    public <S extends Store> Disk<S> diskOf(S store) {
        return new Disk<>() {
            @Override
            public <T> void inOrder(Job<S, T> job, Consumer<T> then) {
                add(() -> finish(job, then));
            }

            @Override
            public <T> void aside(Job<S, T> job, Consumer<T> then) {
                Chores.aside(() -> run(() -> finish(job, then)));
            }

            private <T> void finish(Job<S, T> job, Consumer<T> then) throws IOException {
                T result = job.run(store);
                engine.post(() -> then.accept(result));
            }
        };
    }

    /** Does the next chore, if one comes in time. */
    public void doNext(long waitMillis) throws InterruptedException {
        Engine.Step next = waiting.poll(waitMillis, TimeUnit.MILLISECONDS);
        if (next != null) {
            run(next);
        }
    }

    private void run(Engine.Step chore) {
        try {
            if (!engine.stopped()) {
                chore.run();
            }
        } catch (IOException | RuntimeException e) {
            engine.fail(e);
        }
    }
}
