package dev.orca.server.exit;

/** A server that was started by one of ZooKeeper's main methods. */
public final class OwnProcess {
    /** Runs the server until it stops. */
    public interface Server {
        void run() throws Exception;
    }

    private OwnProcess() {}

    /**
     * Always throws. Such a server is stopped by a signal, which never returns here, so it has stopped by itself after
     * an error. The main methods would call that a normal exit.
     */
    public static void run(Server server) throws Exception {
        Fatal.setMemoryAside();
        ThreadDeaths.watchProcess();
        server.run();
        throw new IllegalStateException("the server has stopped after the error above");
    }
}
