package dev.orca.faults.workload;

import dev.orca.faults.history.JobStages;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooKeeper;

/** Asks one server for the jobs in each stage in three ways: through its index, by a walk, and by listing and reading. */
final class QueryAudit {
    private static final int LIMIT = 16;

    private QueryAudit() {}

    /**
     * Records the answers, unless a late write changed the jobs meanwhile. Returns false if another attempt may show more.
     *
     * @param indexedPages the server's count of the pages that came from an index
     */
    static boolean attempt(Session session, int server, Supplier<OptionalLong> indexedPages)
            throws KeeperException, InterruptedException {
        Map<String, Integer> stages = listAndRead(session);
        List<Pager> walks = pagers(session, JobBoard.walkedOn(server));
        List<Pager> lookups = pagers(session, JobBoard.indexedOn(server));
        boolean answered = walks.stream().allMatch(Pager::finish);
        OptionalLong before = indexedPages.get();
        answered = answered && lookups.stream().allMatch(Pager::finish);
        OptionalLong after = indexedPages.get();
        if (!answered || before.isEmpty() || after.isEmpty() || !stages.equals(listAndRead(session))) {
            return false;
        }
        boolean indexed = after.getAsLong() - before.getAsLong()
                >= lookups.stream().mapToInt(Pager::pages).sum();
        for (int stage = 0; stage < JobStages.DELETED; stage++) {
            recordFiltered(session, stages, stage);
            walks.get(stage).end(session.begin(Kind.FINAL_WALKED, JobBoard.KEY));
            lookups.get(stage).end(session.begin(indexed ? Kind.FINAL_INDEXED : Kind.FINAL_WALKED, JobBoard.KEY));
        }
        return indexed || lookups.stream().anyMatch(Pager::failed);
    }

    private static List<Pager> pagers(Session session, String field) {
        return IntStream.range(0, JobStages.DELETED)
                .mapToObj(stage -> new Pager(session, field, stage, LIMIT))
                .toList();
    }

    private static void recordFiltered(Session session, Map<String, Integer> stages, int stage) {
        Call call = session.begin(Kind.FINAL_FILTERED, JobBoard.KEY);
        call.version = stage;
        call.elements = stages.entrySet().stream()
                .filter(job -> job.getValue() == stage)
                .map(job -> Session.number(job.getKey()))
                .toList();
        call.end(Outcome.OK);
    }

    /** The stage of each job, in the order of their names. */
    private static Map<String, Integer> listAndRead(Session session) throws KeeperException, InterruptedException {
        ZooKeeper zooKeeper = session.link.zooKeeper;
        String parent = session.scene.path(JobBoard.KEY);
        List<String> names = zooKeeper.exists(parent, false) == null ? List.of() : zooKeeper.getChildren(parent, false);
        List<OpResult> results = Subtree.askAll(
                zooKeeper,
                names.stream().map(name -> Op.getData(parent + "/" + name)).toList());
        Map<String, Integer> stages = new TreeMap<>();
        for (int index = 0; index < names.size(); index++) {
            if (results.get(index) instanceof OpResult.GetDataResult job) {
                int stage = JobBoard.parse(job.getData())
                        .path(JobBoard.FIELDS.get(0))
                        .asInt(-1);
                stages.put(names.get(index), stage);
            }
        }
        return stages;
    }
}
