package dev.orca.faults.workload;

import dev.orca.faults.history.JobStages;
import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Takes a few jobs through their stages, one write a round, and leaves some behind in each stage. */
final class JobWriter implements Client {
    /** So that some changes follow each other at once, and others after an index has caught up. */
    private static final int OPEN_JOBS = 3;

    private static final int LEAVE_ONE_IN = 4;

    private record Step(long job, int stage) {}

    private final Session session;
    private final List<Step> due = new ArrayList<>();

    JobWriter(Session session) {
        this.session = session;
    }

    @Override
    public void round() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        Step step = due.size() < OPEN_JOBS
                ? new Step(session.scene.jobs.incrementAndGet(), 0)
                : due.remove(random.nextInt(due.size()));
        Call call = session.begin(Kind.JOB, JobBoard.KEY);
        call.value = step.job();
        call.version = step.stage();
        if (random.nextBoolean()) {
            send(step, call);
        } else {
            session.link.zooKeeper.multi(List.of(asOp(step)), (code, path, context, results) -> call.end(code), null);
        }
        // A write with no answer may land at any time, so it must be its job's last.
        if (call.result.join().ok() && step.stage() < JobStages.DELETED && random.nextInt(LEAVE_ONE_IN) != 0) {
            due.add(new Step(step.job(), step.stage() + 1));
        }
    }

    private void send(Step step, Call call) {
        ZooKeeper zooKeeper = session.link.zooKeeper;
        String node = JobBoard.path(session.scene, step.job());
        byte[] value = JobBoard.value(step.stage());
        switch (step.stage()) {
            case 0 ->
                zooKeeper.create(
                        node,
                        value,
                        ZooDefs.Ids.OPEN_ACL_UNSAFE,
                        CreateMode.PERSISTENT,
                        (code, path, context, name) -> call.end(code),
                        null);
            case JobStages.DELETED -> zooKeeper.delete(node, -1, (code, path, context) -> call.end(code), null);
            default -> zooKeeper.setData(node, value, -1, (code, path, context, stat) -> call.end(code), null);
        }
    }

    private Op asOp(Step step) {
        String node = JobBoard.path(session.scene, step.job());
        return switch (step.stage()) {
            case 0 -> JobBoard.create(session.scene, step.job(), 0);
            case JobStages.DELETED -> Op.delete(node, -1);
            default -> Op.setData(node, JobBoard.value(step.stage()), -1);
        };
    }
}
