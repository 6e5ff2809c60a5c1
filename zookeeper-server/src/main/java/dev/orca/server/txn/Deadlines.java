package dev.orca.server.txn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * When each session is due, in ticks. A renewal only stores a number, and the session moves when its old tick comes.
 * ZooKeeper moves it at once, and the nodes that it allocates for that are what a leader's collector spends its pauses on.
 */
public final class Deadlines<E> {
    private static final long NOT_FILED = Long.MAX_VALUE;

    private static final class Entry<E> {
        final E session;
        long due;

        /** The tick whose list it is in, which is never after the one that it is due at. */
        long filedAt = NOT_FILED;

        int place;

        Entry(E session) {
            this.session = session;
        }
    }

    private final Map<E, Entry<E>> entries = new HashMap<>();
    private final NavigableMap<Long, List<Entry<E>>> byTick = new TreeMap<>();

    public synchronized void set(E session, long due) {
        Entry<E> entry = entries.computeIfAbsent(session, Entry::new);
        entry.due = due;
        if (due < entry.filedAt) {
            unfile(entry);
            file(entry);
        }
    }

    public synchronized void remove(E session) {
        Entry<E> entry = entries.remove(session);
        if (entry != null) {
            unfile(entry);
        }
    }

    /** Forgets those that are due at or before this tick, and returns them. */
    public synchronized Set<E> takeDue(long tick) {
        Set<E> due = new LinkedHashSet<>();
        while (!byTick.isEmpty() && byTick.firstKey() <= tick) {
            for (Entry<E> entry : byTick.pollFirstEntry().getValue()) {
                if (entry.due <= tick) {
                    entries.remove(entry.session);
                    due.add(entry.session);
                } else {
                    file(entry);
                }
            }
        }
        return due;
    }

    /** A copy, which holds renewals up only while a list is filled. */
    public NavigableMap<Long, Set<E>> byDueTick() {
        List<Map.Entry<Long, E>> copy = new ArrayList<>();
        synchronized (this) {
            entries.forEach((session, entry) -> copy.add(Map.entry(entry.due, session)));
        }
        NavigableMap<Long, Set<E>> all = new TreeMap<>();
        copy.forEach(one ->
                all.computeIfAbsent(one.getKey(), tick -> new HashSet<>()).add(one.getValue()));
        return all;
    }

    private void file(Entry<E> entry) {
        List<Entry<E>> list = byTick.computeIfAbsent(entry.due, tick -> new ArrayList<>());
        entry.filedAt = entry.due;
        entry.place = list.size();
        list.add(entry);
    }

    private void unfile(Entry<E> entry) {
        List<Entry<E>> list = byTick.get(entry.filedAt);
        if (list != null) {
            Entry<E> last = list.get(list.size() - 1);
            last.place = entry.place;
            list.set(entry.place, last);
            list.remove(list.size() - 1);
        }
    }
}
