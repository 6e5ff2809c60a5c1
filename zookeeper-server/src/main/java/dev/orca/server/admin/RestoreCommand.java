package dev.orca.server.admin;

import dev.orca.server.engine.Clock;
import dev.orca.server.replica.Restore;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.admin.AuthRequest;
import org.apache.zookeeper.server.admin.CommandResponse;
import org.apache.zookeeper.server.admin.PostCommand;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The admin server's {@code restore}. Unlike ZooKeeper's it names the cause of a failure, and rations only successes. */
public final class RestoreCommand extends PostCommand {
    private static final Logger LOG = LoggerFactory.getLogger(RestoreCommand.class);

    private final Duration interval =
            Duration.ofMillis(Integer.getInteger("zookeeper.admin.rateLimiterIntervalInMS", 300_000));
    private volatile long allowedAt = Clock.now();

    public RestoreCommand() {
        super(List.of("restore", "rest"), true, new AuthRequest(ZooDefs.Perms.ALL, "/"));
    }

    @Override
    public CommandResponse runPost(ZooKeeperServer server, @Nullable InputStream snapshot) {
        if (!Boolean.parseBoolean(System.getProperty("zookeeper.admin.restore.enabled", "true"))) {
            return failure(HttpStatus.SERVICE_UNAVAILABLE_503, "admin.restore.enabled is false");
        }
        if (snapshot == null) {
            return failure(HttpStatus.BAD_REQUEST_400, "the request has no body");
        }
        if (Clock.now() - allowedAt < 0) {
            ServerMetrics.getMetrics().RESTORE_RATE_LIMITED_COUNT.add(1);
            return failure(
                    HttpStatus.TOO_MANY_REQUESTS_429,
                    "the last restore is less than admin.rateLimiterIntervalInMS ago");
        }
        try {
            CommandResponse response = initializeResponse();
            response.put("last_zxid", server.restoreFromSnapshot(snapshot));
            allowedAt = Clock.now() + interval.toNanos();
            return response;
        } catch (IOException | RuntimeException e) {
            ServerMetrics.getMetrics().RESTORE_ERROR_COUNT.add(1);
            return failure(
                    e instanceof Restore.NotLeaderException
                            ? HttpStatus.CONFLICT_409
                            : HttpStatus.INTERNAL_SERVER_ERROR_500,
                    Desk.reason(e));
        }
    }

    private CommandResponse failure(int status, String cause) {
        LOG.warn("A restore has failed: {}", cause);
        return new CommandResponse(getPrimaryName(), cause, status);
    }
}
