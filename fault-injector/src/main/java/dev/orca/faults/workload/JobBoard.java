package dev.orca.faults.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.orca.faults.history.JobStages;
import java.io.IOException;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/**
 * The nodes of the queries' workload. A job's value has its stage in two fields. Odd servers index one and even servers the
 * other, so each server can be asked the same thing through an index and by a walk.
 */
final class JobBoard {
    static final String KEY = "jobs";
    static final List<String> FIELDS = List.of("even", "odd");

    private static final String INDEXES = "/zookeeper/orca/indexes";
    private static final ObjectMapper JSON = new ObjectMapper();

    private JobBoard() {}

    static String indexedOn(int server) {
        return FIELDS.get(server % 2);
    }

    static String walkedOn(int server) {
        return indexedOn(server + 1);
    }

    static String path(Scene scene, long job) {
        return scene.path(KEY) + "/" + job;
    }

    static byte[] value(int stage) {
        return bytes(JSON.createObjectNode().put(FIELDS.get(0), stage).put(FIELDS.get(1), stage));
    }

    /** Garbage has no fields. */
    static JsonNode parse(byte[] data) {
        try {
            return JSON.readTree(data);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    static Op create(Scene scene, long job, int stage) {
        return Op.create(path(scene, job), value(stage), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    static List<Op> createSteadyJobs(Scene scene) {
        return JobStages.steadyJobs()
                .mapToObj(job -> create(scene, job, JobStages.ofSteady(job)))
                .toList();
    }

    static void declareIndexes(ZooKeeper zooKeeper, Scene scene) throws KeeperException, InterruptedException {
        createUnlessThere(zooKeeper, "/zookeeper/orca", new byte[0]);
        createUnlessThere(zooKeeper, INDEXES, new byte[0]);
        for (String field : FIELDS) {
            int[] servers = scene.servers.ids().stream()
                    .mapToInt(Integer::intValue)
                    .filter(server -> indexedOn(server).equals(field))
                    .toArray();
            JsonNode declaration = JSON.createObjectNode()
                    .put("parent", scene.path(KEY))
                    .put("field", field)
                    .set("servers", JSON.valueToTree(servers));
            createUnlessThere(zooKeeper, INDEXES + scene.root + "-" + field, bytes(declaration));
        }
    }

    private static void createUnlessThere(ZooKeeper zooKeeper, String path, byte[] data)
            throws KeeperException, InterruptedException {
        if (zooKeeper.exists(path, false) == null) {
            zooKeeper.create(path, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        }
    }

    private static byte[] bytes(JsonNode json) {
        return json.toString().getBytes(UTF_8);
    }
}
