package dev.orca.simulator.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.simulator.check.Operation;
import dev.orca.simulator.check.Search;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Searches;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.SetDataRequest;

/** Makes the requests of a step that queries, writes JSON or declares an index. */
final class QueryRequests {
    private static final String INDEXES = "/zookeeper/orca/indexes";

    private QueryRequests() {}

    static List<Operation> of(Action action, String argument) {
        String[] words = argument.split(" ", -1);
        return switch (action) {
            case QUERY, WATCH_QUERY ->
                List.of(Operation.query(new Search(Searches.PARENT, argument), action == Action.WATCH_QUERY));
            case CREATE_JSON -> List.of(create(words[0], words[1]));
            case SET_JSON -> List.of(set(words[0], words[1]));
            case DECLARE_INDEX -> declare(words[0], words.length > 1 ? ",\"servers\":[" + words[2] + "]" : "");
            default -> throw new IllegalArgumentException(action + " is not about queries");
        };
    }

    /** Fields that start alike share a znode, so that a declaration can also change its field. */
    private static List<Operation> declare(String field, String servers) {
        String path = INDEXES + "/" + field.charAt(0);
        return List.of(
                create("/zookeeper/orca", ""),
                create(INDEXES, ""),
                create(path, ""),
                set(path, "{\"parent\":\"" + Searches.PARENT + "\",\"field\":\"" + field + "\"" + servers + "}"));
    }

    private static Operation create(String path, String value) {
        CreateRequest request = new CreateRequest(
                path, value.getBytes(UTF_8), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT.toFlag());
        return new Operation(OpCode.create2, path, request, true);
    }

    private static Operation set(String path, String value) {
        return new Operation(OpCode.setData, path, new SetDataRequest(path, value.getBytes(UTF_8), -1), true);
    }
}
