package dev.orca.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.tree.Children;
import dev.orca.tree.NameGroups;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The children of one version, grouped by what one field of their values holds. */
final class Index {
    /** Past this many changes since its version, a walk is about as fast. */
    private static final int MAX_CHANGES = 20_000;

    /** A long name counts as several changes, since a query keeps a copy of each. */
    private static final int CHARS_IN_A_CHANGE = 256;

    /** What one page may spend on matches that its reader may not see, in a {@link Scan}'s units. */
    private static final int MAX_HIDDEN_COST = 100_000;

    private final Field field;
    private final Children indexed;
    private final NameGroups groups;
    private final Restrictions restrictions;
    private final AtomicBoolean damaged;

    /**
     * @param names in order: every child that matches, and maybe others
     * @param changed those of them that are there whatever their values
     */
    record Candidates(Iterator<String> names, List<String> changed) {}

    Index(Field field) {
        this(field, Children.NONE, NameGroups.EMPTY, new Restrictions(), new AtomicBoolean());
    }

    private Index(Field field, Children indexed, NameGroups groups, Restrictions restrictions, AtomicBoolean damaged) {
        this.restrictions = restrictions;
        this.field = field;
        this.indexed = indexed;
        this.groups = groups;
        this.damaged = damaged;
    }

    /**
     * The index of those children, at the cost of what has changed. Null if it would take more memory.
     *
     * @param pace runs after each child
     */
    @Nullable
    Index of(Children children, long maxBytes, Runnable pace) {
        NameGroups.Editor next = groups.edit();
        Restrictions counted = restrictions.copy();
        boolean fits = indexed.compare(children, (before, now) -> {
            counted.count(before, -1);
            counted.count(now, 1);
            Scalar was = before == null ? null : field.in(before.value());
            Scalar is = now == null ? null : field.in(now.value());
            if (!Objects.equals(was, is)) {
                String name =
                        Objects.requireNonNull(before == null ? now : before).name();
                if (was != null) {
                    next.remove(Scalar.group(was.text()), name);
                }
                if (is != null) {
                    next.add(Scalar.group(is.text()), name);
                }
            }
            pace.run();
            return next.heapBytes() <= maxBytes;
        });
        return fits && next.heapBytes() <= maxBytes
                ? new Index(field, children, next.publish(), counted, damaged)
                : null;
    }

    boolean hidesLittleFrom(Reader reader, String parent) {
        return restrictions.hideLittleFrom(reader, parent, MAX_HIDDEN_COST);
    }

    /** Null if those children are too far from its own. */
    @Nullable
    Candidates candidates(Condition condition, Children children, String from) {
        List<String> changed = changesIn(children, from);
        return changed == null
                ? null
                : new Candidates(
                        merged(groups.names(Scalar.group(condition.text()), from), changed.iterator()), changed);
    }

    private @Nullable List<String> changesIn(Children children, String from) {
        byte[] start = from.getBytes(UTF_8);
        List<String> names = new ArrayList<>();
        int[] seen = {0};
        boolean near = indexed.compare(children, (before, now) -> {
            String name = Objects.requireNonNull(now == null ? before : now).name();
            if (now != null && (!names.isEmpty() || Arrays.compareUnsigned(name.getBytes(UTF_8), start) >= 0)) {
                names.add(name);
            }
            seen[0] += 1 + name.length() / CHARS_IN_A_CHANGE;
            return seen[0] <= MAX_CHANGES;
        });
        return near ? names : null;
    }

    /** Names have no character above U+FFFF, so strings compare as their bytes do. */
    private static Iterator<String> merged(Iterator<String> first, Iterator<String> second) {
        return new Iterator<>() {
            private @Nullable String one = take(first);
            private @Nullable String other = take(second);

            @Override
            public boolean hasNext() {
                return one != null || other != null;
            }

            @Override
            public String next() {
                int order = one == null ? 1 : other == null ? -1 : one.compareTo(other);
                String least = order <= 0 ? one : other;
                if (least == null) {
                    throw new NoSuchElementException();
                }
                one = order <= 0 ? take(first) : one;
                other = order >= 0 ? take(second) : other;
                return least;
            }
        };
    }

    private static @Nullable String take(Iterator<String> names) {
        return names.hasNext() ? names.next() : null;
    }

    /** Those made from it share its parts, and so the damage. */
    void condemn() {
        damaged.set(true);
    }

    boolean isDamaged() {
        return damaged.get();
    }

    long heapBytes() {
        return groups.heapBytes();
    }
}
