package dev.orca.faults.history;

import dev.orca.faults.schedule.Layout;
import dev.orca.faults.schedule.Schedule;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** All that is known of one sequence. Operations are in the order of their ends, events in the order of their times. */
public record History(Header header, List<Operation> operations, List<Event> events) {

    /**
     * How the sequence was run.
     *
     * @param servers the voters and the observers
     * @param witnesses how many of the voters, the last ones, hold no tree
     * @param observers how many of the servers, the last ones, do not vote
     * @param upstream the servers that run unpatched ZooKeeper beside Orca
     * @param replay the command that runs the same schedule again
     */
    public record Header(
            String mode,
            int servers,
            int witnesses,
            int observers,
            List<Integer> upstream,
            String schedule,
            List<String> checks,
            String replay) {
        public Header {
            Objects.requireNonNull(mode, "the header needs a mode");
            if (servers < 1 || servers > 9) {
                throw new IllegalArgumentException("the header needs 1 to 9 servers");
            }
            if (observers < 0 || observers >= servers) {
                throw new IllegalArgumentException("the header needs fewer observers than servers");
            }
            if (witnesses < 0 || witnesses > (servers - observers - 1) / 2) {
                throw new IllegalArgumentException("the header needs fewer witnesses than other voters");
            }
            upstream = List.copyOf(Objects.requireNonNullElse(upstream, List.of()));
            schedule = Objects.requireNonNullElse(schedule, "");
            checks = List.copyOf(Objects.requireNonNullElse(checks, List.of()));
            replay = Objects.requireNonNullElse(replay, "");
        }

        public Layout layout() {
            return new Layout(servers - observers, witnesses);
        }

        /** The servers that hold a tree, and so serve clients. */
        public List<Integer> dataServers() {
            return layout().withoutWitnesses(Schedule.everyone(servers));
        }

        public boolean hasUpstreamVoter() {
            return upstream.stream().anyMatch(server -> server <= servers - observers);
        }
    }

    public History {
        operations = operations.stream()
                .sorted(Comparator.comparingLong(Operation::endMicros))
                .toList();
        events = events.stream()
                .sorted(Comparator.comparingLong(Event::atMicros))
                .toList();
    }

    public List<Operation> operations(Predicate<Operation> filter) {
        return operations.stream().filter(filter).toList();
    }

    /** The same sequence with only some of its operations. */
    public History only(Predicate<Operation> filter) {
        return new History(header, operations(filter), events);
    }

    /** Empty if the sequence did not get that far. */
    public Optional<Event> healed() {
        return events(Event.Type.HEALED).stream().findFirst();
    }

    public Map<String, List<Operation>> byKey(Predicate<Operation> filter) {
        return operations.stream()
                .filter(filter)
                .collect(Collectors.groupingBy(Operation::key, TreeMap::new, Collectors.toList()));
    }

    public List<Operation> successful(Operation.Kind kind) {
        return operations(operation -> operation.ok() && operation.kind() == kind);
    }

    public List<Event> events(Event.Type type) {
        return events.stream().filter(event -> event.type() == type).toList();
    }

    public long lengthMicros() {
        long lastEnd =
                operations.isEmpty() ? 0 : operations.get(operations.size() - 1).endMicros();
        return Math.max(
                lastEnd, events.isEmpty() ? 0 : events.get(events.size() - 1).atMicros());
    }
}
