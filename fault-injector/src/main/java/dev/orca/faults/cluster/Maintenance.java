package dev.orca.faults.cluster;

import dev.orca.ensemble.Ensemble;
import dev.orca.faults.Names;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.Recorder;
import dev.orca.faults.schedule.Crash;
import dev.orca.faults.schedule.FaultKind;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.admin.ZooKeeperAdmin;

/** What operators do to a working ensemble. Each procedure runs to its end. Owned by the driver's thread. */
record Maintenance(Ensemble ensemble, Recorder recorder, Processes processes, Service service, Patience patience) {
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(6);

    void rollingRestart(List<Integer> victims, List<Integer> live) throws InterruptedException {
        for (int victim : victims) {
            if (service.state() == Service.State.SERVING) {
                processes.crash(List.of(victim), new Crash(FaultKind.STOP, 0));
                processes.start(List.of(victim));
                service.await(live, Driver.STEADY_WAIT);
            }
        }
    }

    /** The victims are voters again before the step ends, so the next step's majority is the usual one. */
    void removeAndAdd(List<Integer> victims, List<Integer> live, int holdMillis) throws InterruptedException {
        if (service.state() != Service.State.SERVING) {
            return;
        }
        victims.forEach(id -> recorder.event(Event.Type.FAULT_BEGIN, id, Names.of(FaultKind.RECONFIG)));
        int staying =
                live.stream().filter(id -> !victims.contains(id)).findFirst().orElseThrow();
        reconfigure(staying, List.of(), victims.stream().map(String::valueOf).toList());
        Thread.sleep(holdMillis);
        reconfigure(
                staying,
                victims.stream().map(id -> ensemble.server(id).voterSpec()).toList(),
                List.of());
        victims.forEach(id -> recorder.event(Event.Type.FAULT_END, id, ""));
        if (service.state() != Service.State.STALLED) {
            service.await(live, Driver.STEADY_WAIT);
        }
    }

    /** Making the same change twice is harmless, so one with an unknown outcome is simply repeated. */
    private void reconfigure(int through, List<String> joining, List<String> leaving) throws InterruptedException {
        StringBuilder refusal = new StringBuilder();
        boolean done = patience.until(() -> {
            ZooKeeperAdmin admin = null;
            try {
                admin = new ZooKeeperAdmin(
                        ensemble.server(through).address(), (int) SESSION_TIMEOUT.toMillis(), event -> {});
                // ZooKeeper refuses an empty list where it means none.
                admin.reconfigure(
                        joining.isEmpty() ? null : joining, leaving.isEmpty() ? null : leaving, null, -1, null);
                return true;
            } catch (KeeperException | IOException e) {
                refusal.replace(0, refusal.length(), String.valueOf(e.getMessage()));
                return false;
            } finally {
                if (admin != null) {
                    admin.close();
                }
            }
        });
        if (!done) {
            service.stalled("reconfig kept failing: " + refusal);
        }
    }
}
