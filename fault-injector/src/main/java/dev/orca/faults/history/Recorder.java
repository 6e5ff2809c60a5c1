package dev.orca.faults.history;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Collects a history from many threads. */
public final class Recorder {
    private final long originNanos = System.nanoTime();
    private final AtomicLong lastMicros = new AtomicLong();
    private final List<Operation> operations = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();

    /** Never the same twice, so that the times alone give the order in which a session was told things. */
    public long nowMicros() {
        long now = (System.nanoTime() - originNanos) / 1000;
        return lastMicros.updateAndGet(last -> Math.max(last + 1, now));
    }

    public synchronized void add(Operation operation) {
        operations.add(operation);
    }

    public void event(Event.Type type, int server, String text) {
        add(new Event(type, nowMicros(), server, text));
    }

    public synchronized void add(Event event) {
        events.add(event);
    }

    /** The operations that started at the given time or later, and have ended. */
    public synchronized List<Operation> since(long micros) {
        return operations.stream()
                .filter(operation -> operation.startMicros() >= micros)
                .toList();
    }

    public synchronized History history(History.Header header) {
        return new History(header, operations, events);
    }
}
