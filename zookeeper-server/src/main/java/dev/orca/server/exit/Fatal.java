package dev.orca.server.exit;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.zookeeper.server.ExitCode;
import org.apache.zookeeper.util.ServiceUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Exits after an error that the server cannot survive, so that its supervisor starts it again. An application that
 * embeds the server can forbid that through {@link ServiceUtils}.
 */
public final class Fatal {
    private static final Logger LOG = LoggerFactory.getLogger(Fatal.class);
    private static final int CODE = ExitCode.UNEXPECTED_ERROR.getValue();
    /** The shutdown hooks may wait for the very thread that has died. */
    private static final Duration HOOKS_LIMIT = Duration.ofSeconds(5);

    private static final int MAX_CAUSES = 8;

    private static final int RESERVE_BYTES = 1 << 20;
    private static final AtomicReference<byte @Nullable []> RESERVE = new AtomicReference<>();

    private Fatal() {}

    /** An exit needs some memory too, and the heap may then be full of the tree. */
    static void setMemoryAside() {
        RESERVE.set(new byte[RESERVE_BYTES]);
    }

    /** Returns at once, since the shutdown hooks may need the caller's thread or its locks. */
    public static void exit(String reason, @Nullable Throwable cause) {
        RESERVE.set(null);
        try {
            LOG.error("Stopping, because {}", reason, cause);
        } finally {
            try {
                start("orca-exit-limit", Fatal::haltIfStillExiting);
                start("orca-exit", () -> ServiceUtils.requestSystemExit(CODE));
            } catch (OutOfMemoryError noThread) {
                ServiceUtils.requestSystemExit(CODE);
            }
        }
    }

    /**
     * For a place that would survive the failure: any thread may have been cut short by the same lack of memory.
     * Returns whether the process exits.
     */
    public static boolean exitIfOutOfMemory(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                exit("it is out of memory", failure);
                return true;
            }
        }
        return false;
    }

    /** For an event loop, which only logs what its tasks throw. */
    public static Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                exitIfOutOfMemory(e);
                throw e;
            }
        };
    }

    private static void start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }

    private static void haltIfStillExiting() {
        try {
            Thread.sleep(HOOKS_LIMIT.toMillis());
            // The JVM has no plainer way to tell whether it is exiting.
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
        } catch (IllegalStateException exiting) {
            Runtime.getRuntime().halt(CODE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
