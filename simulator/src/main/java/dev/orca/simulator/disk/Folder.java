package dev.orca.simulator.disk;

import dev.orca.simulator.story.Dice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A folder's entries in the cache, and on the disk. */
final class Folder extends Inode {
    /** A creation, a removal, or both at once for a rename. */
    private record Change(
            @Nullable String removed, @Nullable String added, Inode inode) {
        void applyTo(Map<String, Inode> entries) {
            if (removed != null) {
                entries.remove(removed);
            }
            if (added != null) {
                entries.put(added, inode);
            }
        }
    }

    private final Map<String, Inode> cached = new HashMap<>();
    private final Map<String, Inode> forced = new HashMap<>();
    private final List<Change> unforced = new ArrayList<>();

    Map<String, Inode> cached() {
        return cached;
    }

    Map<String, Inode> forced() {
        return forced;
    }

    void change(@Nullable String removed, @Nullable String added, Inode inode) {
        Change change = new Change(removed, added, inode);
        change.applyTo(cached);
        unforced.add(change);
    }

    /** Adds an entry that is on the disk at once. */
    <T extends Inode> T with(String name, T inode) {
        cached.put(name, inode);
        forced.put(name, inode);
        return inode;
    }

    void without(String name) {
        cached.remove(name);
        forced.remove(name);
        unforced.removeIf(change -> name.equals(change.added()));
    }

    void force() {
        unforced.forEach(change -> change.applyTo(forced));
        unforced.clear();
    }

    @Override
    boolean losePower(Dice dice) {
        boolean inOrder = dice.percent(70);
        boolean writing = true;
        for (Change change : unforced) {
            writing = (writing || !inOrder) && dice.percent(50);
            if (writing) {
                change.applyTo(forced);
            }
        }
        unforced.clear();
        cached.clear();
        cached.putAll(forced);
        boolean torn = false;
        for (Inode entry : cached.values()) {
            torn |= entry.losePower(dice);
        }
        return torn;
    }

    @Override
    Folder copy() {
        Folder copy = new Folder();
        cached.forEach((name, entry) -> copy.with(name, entry.copy()));
        return copy;
    }
}
