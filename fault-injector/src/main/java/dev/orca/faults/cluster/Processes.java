package dev.orca.faults.cluster;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleException;
import dev.orca.ensemble.Server;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.Recorder;
import dev.orca.faults.schedule.Crash;
import dev.orca.faults.schedule.FaultKind;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Starts and crashes servers, records it, and notices those that die by themselves. Owned by the driver's thread. */
final class Processes {
    private final Ensemble ensemble;
    private final Recorder recorder;
    private final Monitor monitor;
    /** Servers whose disk failed during their present run, so that an exit is the right thing for them to do. */
    private final Set<Integer> mayExit = new HashSet<>();

    private final Set<Integer> exitRecorded = new HashSet<>();

    Processes(Ensemble ensemble, Recorder recorder, Monitor monitor) {
        this.ensemble = ensemble;
        this.recorder = recorder;
        this.monitor = monitor;
    }

    void start(List<Integer> servers) {
        noteExits();
        for (int id : servers) {
            if (!ensemble.server(id).isRunning()) {
                mayExit.remove(id);
                exitRecorded.remove(id);
                monitor.forget(id);
                recorder.event(Event.Type.START, id, "");
                ensemble.server(id).start();
            }
        }
    }

    void crash(List<Integer> ids, Crash crash) throws InterruptedException {
        noteExits();
        List<Server> servers = ids.stream().map(ensemble::server).toList();
        if (crash.kind() == FaultKind.STOP && crash.gapMillis() > 0 && ids.size() > 1) {
            // A clean stop takes a time of its own, so the gap counts from its end.
            for (int id : ids) {
                crash(List.of(id), crash);
                Thread.sleep(crash.gapMillis());
            }
            return;
        }
        Duration gap = Duration.ofMillis(crash.gapMillis());
        long firstMicros = recorder.nowMicros();
        Event.Type type = Event.Type.valueOf(crash.kind().name());
        switch (type) {
            case POWER_CUT -> ensemble.powerCut(servers, gap);
            case KILL -> ensemble.kill(servers, gap);
            default -> stop(servers);
        }
        for (int index = 0; index < ids.size(); index++) {
            monitor.forget(ids.get(index));
            recorder.add(new Event(type, firstMicros + index * gap.toNanos() / 1000, ids.get(index), ""));
        }
    }

    void expectExit(int server) {
        mayExit.add(server);
    }

    /** Those of these servers that run. One that exited for a good reason is started again, as a supervisor would. */
    List<Integer> supervise(List<Integer> servers) {
        start(servers.stream().filter(mayExit::contains).toList());
        return servers.stream().filter(id -> ensemble.server(id).isRunning()).toList();
    }

    void noteExits() {
        for (Server server : ensemble.servers()) {
            Optional<String> failure = server.failure();
            if (failure.isPresent() && exitRecorded.add(server.id())) {
                Event.Type type = mayExit.contains(server.id()) ? Event.Type.STOP : Event.Type.EXIT;
                // The log's path is a temporary one. The campaign keeps a copy of the log.
                recorder.event(type, server.id(), failure.get().replace(" (see " + server.logFile() + ")", ""));
            }
        }
    }

    private void stop(List<Server> servers) {
        try {
            ensemble.stop(servers);
        } catch (EnsembleException ignoredTheSignal) {
            recorder.event(Event.Type.STALL, 0, String.valueOf(ignoredTheSignal.getMessage()));
            ensemble.kill(servers);
        }
    }
}
