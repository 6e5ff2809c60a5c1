package dev.orca.simulator.check;

import dev.orca.core.Zxids;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One proposal. It links to the one before, so it also stands for the history that ends with it, and for that tree. */
public final class Entry {
    private final long zxid;
    private final Entry parent;
    private final int depth;
    private final @Nullable Reign reign;
    private final Model model;
    /** Deleted paths too. */
    private final Map<String, Entry> lastChanges;

    /** The start of all histories. */
    Entry() {
        this.zxid = 0;
        this.parent = this;
        this.depth = 0;
        this.reign = null;
        this.model = new Model();
        this.lastChanges = Map.of();
    }

    Entry(Entry parent, Reign reign, long zxid, Transition transition) {
        this.zxid = zxid;
        this.parent = parent;
        this.depth = parent.depth + 1;
        this.reign = reign;
        this.model = transition.after();
        this.lastChanges = transition.touched().isEmpty() ? parent.lastChanges : new HashMap<>(parent.lastChanges);
        transition.touched().forEach(path -> lastChanges.put(path, this));
    }

    public long zxid() {
        return zxid;
    }

    public Model model() {
        return model;
    }

    @Nullable
    Reign reign() {
        return reign;
    }

    public boolean contains(Entry other) {
        Entry end = this;
        while (end.reign != null && !end.reign.equals(other.reign)) {
            end = end.reign.base();
        }
        return Objects.equals(end.reign, other.reign) && end.depth >= other.depth;
    }

    /** This history as far as that zxid. */
    public Entry through(long last) {
        Entry end = this;
        while (end.zxid > last && end.depth > 0) {
            end = end.parent;
        }
        return end;
    }

    Entry lastSharedWith(Entry other) {
        Entry shared = this;
        while (!other.contains(shared)) {
            shared = shared.parent;
        }
        return shared;
    }

    /** The newest change that a read of this tree shows, if any. */
    @Nullable
    Entry shownTo(Operation read) {
        Search search = read.search();
        if (!read.looksBelow() && (search == null || !search.readsChildren())) {
            return lastChanges.get(read.path());
        }
        // A page also shows each change that keeps a child off it.
        return lastChanges.entrySet().stream()
                .filter(change -> search == null || (change.getKey() + "/").startsWith(read.path() + "/"))
                .map(Map.Entry::getValue)
                .max(Comparator.comparingInt(change -> change.depth))
                .orElse(null);
    }

    @Override
    public String toString() {
        return Zxids.hex(zxid);
    }
}
