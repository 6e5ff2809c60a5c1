package org.apache.zookeeper.server.command;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.PrintWriter;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Runs four-letter words off the event loop. {@code mntr} alone sorts hundreds of samples, which would hold up every
 * client and the leader's heartbeats. Internal to Orca.
 */
@NullMarked
public final class OrcaCommandExecutor extends CommandExecutor {
    private static final int THREADS = 2;
    private static final int MAX_WAITING = 1000;
    private static final ThreadPoolExecutor WORKERS = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            new DefaultThreadFactory("orca-command", true));

    @Override
    public boolean execute(
            ServerCnxn connection,
            PrintWriter out,
            int command,
            @Nullable ZooKeeperServer server,
            ServerCnxnFactory factory) {
        try {
            WORKERS.execute(() -> {
                if (!super.execute(connection, out, command, server, factory)) {
                    connection.cleanupWriterSocket(out);
                }
            });
        } catch (RejectedExecutionException e) {
            out.println("Refused: " + MAX_WAITING + " commands are already waiting");
            connection.cleanupWriterSocket(out);
        }
        return true;
    }
}
