package dev.orca.faults.workload;

import dev.orca.faults.history.JobStages;
import dev.orca.faults.history.Recorder;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** What the clients of one sequence share: their subtree, the recorder, and numbers that never repeat. */
public final class Scene {
    final Servers servers;
    final Recorder recorder;
    final String root;
    /** For an answer. A damaged ZooKeeper can drop a reply, and keep the connection alive for good. */
    final Duration patience;

    final AtomicInteger sessions = new AtomicInteger();
    final AtomicInteger connections = new AtomicInteger();
    final AtomicLong values = new AtomicLong();
    final AtomicLong families = new AtomicLong();
    final AtomicLong jobs = new AtomicLong(JobStages.STEADY_JOBS);

    public Scene(Servers servers, Recorder recorder, String root, Duration patience) {
        this.servers = servers;
        this.recorder = recorder;
        this.root = root;
        this.patience = patience;
    }

    String path(String key) {
        return root + "/" + key;
    }
}
