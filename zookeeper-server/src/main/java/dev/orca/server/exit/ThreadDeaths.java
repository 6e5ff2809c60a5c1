package dev.orca.server.exit;

import java.lang.Thread.UncaughtExceptionHandler;
import org.apache.zookeeper.server.quorum.QuorumCnxManager;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows which threads the server cannot do without. ZooKeeper logs their death, and runs on or exits with zero. */
public final class ThreadDeaths {
    private static final Logger LOG = LoggerFactory.getLogger(ThreadDeaths.class);
    private static final String SERVER = "org.apache.zookeeper.server.";
    private static final UncaughtExceptionHandler OF_PROCESS = ThreadDeaths::diedInOwnProcess;

    private ThreadDeaths() {}

    /** For a JVM that runs nothing but the server. */
    public static void watchProcess() {
        Thread.setDefaultUncaughtExceptionHandler(OF_PROCESS);
    }

    /** Stands in for the NIO factory's call, which would replace the handler above. */
    public static void offerDefault(UncaughtExceptionHandler handler) {
        if (!OF_PROCESS.equals(Thread.getDefaultUncaughtExceptionHandler())) {
            Thread.setDefaultUncaughtExceptionHandler(handler);
        }
    }

    /** Gives one of ZooKeeper's threads its handler. Those of its client, which may share this JVM, get no more. */
    public static void watch(Thread thread, UncaughtExceptionHandler own) {
        String type = thread.getClass().getName();
        // The others serve one connection, or end the role, and the server then makes new ones.
        boolean essential = thread instanceof QuorumPeer
                || thread instanceof QuorumCnxManager.Listener
                || type.startsWith(SERVER + "NIOServerCnxnFactory$");
        if (!essential && !type.startsWith(SERVER)) {
            thread.setUncaughtExceptionHandler(own);
            return;
        }
        thread.setUncaughtExceptionHandler((dead, cause) -> {
            // A peer's thread races with its shutdown. An application that closes the server must survive that.
            boolean stopped = dead instanceof QuorumPeer peer && !peer.isRunning();
            judge(dead, cause, essential && !stopped);
            own.uncaughtException(dead, cause);
        });
    }

    private static void diedInOwnProcess(Thread thread, Throwable cause) {
        String name = thread.getName();
        // Orca's own threads deal with their exceptions.
        boolean essential = name.equals("main")
                || name.startsWith("WorkerSender[")
                || name.startsWith("WorkerReceiver[")
                || (name.startsWith("orca-") && !name.startsWith("orca-exit") && cause instanceof Error);
        judge(thread, cause, essential);
        if (!essential) {
            LOG.error("The thread {} died", name, cause);
        }
    }

    private static void judge(Thread thread, Throwable cause, boolean essential) {
        // In this order, since the message below takes memory.
        if (!Fatal.exitIfOutOfMemory(cause) && essential) {
            Fatal.exit("the thread " + thread.getName() + " died", cause);
        }
    }
}
