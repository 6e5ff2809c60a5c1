package dev.orca.faults.check;

import dev.orca.faults.Names;
import dev.orca.faults.Target;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import dev.orca.faults.schedule.FaultKind;
import dev.orca.faults.schedule.Layout;
import dev.orca.faults.schedule.Schedule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * No server dies by itself, a healthy majority serves, and after healing every server takes a write and a read, or as
 * a witness is in step. A slow reader keeps its session, and a hung one keeps nothing.
 */
final class AvailabilityChecker {
    /** Power cuts further apart than this leave the survivors ample time to flush. */
    private static final long CLOSE_CUTS_MICROS = 500_000;

    private AvailabilityChecker() {}

    static Finding check(History history, Target target) {
        List<Violation> violations = new ArrayList<>();
        for (Event exit : history.events(Event.Type.EXIT)) {
            violations.add(Violation.of(exit.text()));
        }
        for (Event stall : history.events(Event.Type.STALL)) {
            violations.add(Violation.of("a healthy majority did not serve: " + stall.text()));
        }
        for (Operation trial : history.operations(AvailabilityChecker::isFailedReader)) {
            violations.add(Violation.of(trial.detail(), trial));
        }
        for (Event wait : history.events(Event.Type.WAIT)) {
            boolean fenced =
                    history.events(Event.Type.DAMAGE).stream().anyMatch(damage -> damage.atMicros() < wait.atMicros());
            if (!fenced
                    && !witnessMayWait(history, wait)
                    && !(target.mayWaitForOperator() && lostMemoryBefore(history, wait))) {
                violations.add(Violation.of("a majority waited with no cause: " + wait.text()));
            }
        }
        List<Event> healed = history.events(Event.Type.HEALED);
        if (healed.isEmpty() && violations.isEmpty()) {
            return Finding.inconclusive("the sequence ended before its faults were healed");
        }
        long healedMicros = healed.isEmpty() ? Long.MAX_VALUE : healed.get(0).atMicros();
        List<Integer> served = history.successful(Operation.Kind.PROBE).stream()
                .filter(probe -> probe.startMicros() >= healedMicros)
                .map(Operation::server)
                .toList();
        int servers = history.header().servers();
        List<Integer> synced = history.events(Event.Type.WITNESS_SYNCED).stream()
                .filter(event -> event.atMicros() >= healedMicros)
                .map(Event::server)
                .toList();
        for (int server = 1; server <= servers; server++) {
            boolean witness = history.header().layout().isWitness(server);
            if (witness && !synced.contains(server)) {
                violations.add(Violation.of("witness " + server + " did not sync after healing"));
            } else if (!witness && !served.contains(server)) {
                violations.add(Violation.of("server " + server + " did not serve after healing"));
            }
        }
        List<Event> waits = history.events(Event.Type.LOSS_ACCEPTED);
        if (!waits.isEmpty() && !(target.mayWaitForOperator() && hasCloseCuts(history))) {
            violations.add(Violation.of(
                    "the ensemble waited with no cause: " + waits.get(0).text()));
        }
        if (violations.isEmpty() && !waits.isEmpty()) {
            return Finding.waited(waits.get(0).text());
        }
        return Finding.of(violations, servers, servers, "servers");
    }

    /** A witness may wait for a quorum of data voters only while there is none. */
    private static boolean witnessMayWait(History history, Event wait) {
        Layout layout = history.header().layout();
        Set<Integer> running = new HashSet<>(Schedule.everyone(layout.voters()));
        for (Event event : history.events()) {
            if (event.atMicros() < wait.atMicros()) {
                switch (event.type()) {
                    case START -> running.add(event.server());
                    case STOP, KILL, POWER_CUT, EXIT -> running.remove(event.server());
                    default -> {}
                }
            }
        }
        return layout.witnesses() > 0 && wait.awaitsDataQuorum() && !layout.hasDataQuorum(List.copyOf(running));
    }

    private static boolean isFailedReader(Operation operation) {
        return operation.outcome() == Operation.Outcome.FAILED
                && (operation.kind() == Operation.Kind.SLOW_READ || operation.kind() == Operation.Kind.HUNG_READ);
    }

    /** A killed process loses nothing. Only a power cut or a broken disk leaves a server recovering. */
    private static boolean lostMemoryBefore(History history, Event wait) {
        List<String> brokenDisks = List.of(Names.of(FaultKind.FAILING_DISK), Names.of(FaultKind.FULL_DISK));
        return history.events().stream()
                .filter(event -> event.atMicros() < wait.atMicros())
                .anyMatch(event -> event.type() == Event.Type.POWER_CUT
                        || (event.type() == Event.Type.FAULT_BEGIN && brokenDisks.contains(event.text())));
    }

    private static boolean hasCloseCuts(History history) {
        List<Event> cuts = history.events(Event.Type.POWER_CUT);
        for (int index = 1; index < cuts.size(); index++) {
            if (cuts.get(index).atMicros() - cuts.get(index - 1).atMicros() <= CLOSE_CUTS_MICROS) {
                return true;
            }
        }
        return false;
    }
}
