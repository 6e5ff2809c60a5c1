package dev.orca.server.admin;

import java.util.Map;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.admin.CommandResponse;
import org.apache.zookeeper.server.admin.Commands;
import org.eclipse.jetty.http.HttpStatus;

/** The admin server's {@code snapshot}, with a cause where ZooKeeper's fails with {@code "error":null}. */
public final class SnapshotCommand extends Commands.SnapshotCommand {
    @Override
    public CommandResponse runGet(ZooKeeperServer server, Map<String, String> arguments) {
        CommandResponse response = super.runGet(server, arguments);
        String cause = switch (response.getStatusCode()) {
            case HttpStatus.OK_200 -> null;
            case HttpStatus.SERVICE_UNAVAILABLE_503 -> "admin.snapshot.enabled is false";
            case HttpStatus.TOO_MANY_REQUESTS_429 ->
                "the last snapshot was a moment ago; `orca backup` has no such limit";
            default ->
                ZooKeeperServer.isSerializeLastProcessedZxidEnabled()
                        ? "the snapshot could not be taken; this server's log has the cause"
                        : "serializeLastProcessedZxid.enabled is false";
        };
        return cause == null ? response : new CommandResponse(getPrimaryName(), cause, response.getStatusCode());
    }
}
