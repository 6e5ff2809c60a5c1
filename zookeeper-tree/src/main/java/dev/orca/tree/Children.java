package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One znode's children in one version. It keeps alive only what is below that znode. */
public final class Children {
    public static final Children NONE = new Children(Page.EMPTY, 0, AclTable.EMPTY, Owners.PLAIN);

    private final Page top;
    private final int count;
    private final AclTable acls;
    private final Owners owners;

    /** Hears of one name, under which at least one side has a znode. */
    public interface Difference {
        /** Returns whether to go on. */
        boolean found(@Nullable Node here, @Nullable Node there);
    }

    Children(Page top, int count, AclTable acls, Owners owners) {
        this.top = top;
        this.count = count;
        this.acls = acls;
        this.owners = owners;
    }

    public int count() {
        return count;
    }

    public @Nullable Node find(String name) {
        byte[] key = name.getBytes(UTF_8);
        Object entry = top.find(key, 0, key.length);
        return entry == null ? null : node(entry);
    }

    /** In name order, from this name or the first above it. To start after a name, append {@code "\0"}. */
    public Iterator<Node> from(String name) {
        Cursor cursor = new Cursor(top, name.getBytes(UTF_8));
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return cursor.hasNext();
            }

            @Override
            public Node next() {
                return node(cursor.next());
            }
        };
    }

    /**
     * Reports, in name order, every child that the two do not share. That is each one that differs, and may be more.
     * Versions share whole pages, so the cost is that of the changes between them, whichever is the older.
     *
     * @return false if the listener ended it early
     */
    public boolean compare(Children other, Difference listener) {
        Deque<Object> here = new ArrayDeque<>(List.of(top));
        Deque<Object> there = new ArrayDeque<>(List.of(other.top));
        while (!here.isEmpty() || !there.isEmpty()) {
            Object mine = here.peek();
            Object theirs = there.peek();
            if (areShared(mine, theirs)) {
                here.pop();
                there.pop();
            } else if (mine instanceof Page one && theirs instanceof Page another && height(one) == height(another)) {
                here.pop();
                there.pop();
                openUnshared(one, here, another, there);
            } else if (mine instanceof Page || theirs instanceof Page) {
                Deque<Object> taller = height(mine) >= height(theirs) ? here : there;
                Page page = (Page) taller.pop();
                push(page, 0, page.width(), taller);
            } else {
                int order = mine == null ? 1 : theirs == null ? -1 : Cell.compare(verified(mine), verified(theirs));
                if (!listener.found(
                        order <= 0 ? node(here.pop()) : null, order >= 0 ? other.node(there.pop()) : null)) {
                    return false;
                }
            }
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality") // Nothing that is published ever changes.
    private static boolean areShared(@Nullable Object one, @Nullable Object other) {
        return one == other
                || (one != null
                        && other != null
                        && !(one instanceof Page)
                        && !(other instanceof Page)
                        && Branch.cell(one) == Branch.cell(other));
    }

    /** Passes over the slots that both start and end with. It follows no reference, since each would miss the cache. */
    @SuppressWarnings("ReferenceEquality")
    private static void openUnshared(Page one, Deque<Object> here, Page other, Deque<Object> there) {
        int most = Math.min(one.width(), other.width());
        int head = 0;
        while (head < most && one.slot(head) == other.slot(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < most && one.slot(one.width() - 1 - tail) == other.slot(other.width() - 1 - tail)) {
            tail++;
        }
        push(one, head, one.width() - tail, here);
        push(other, head, other.width() - tail, there);
    }

    /** Zero for an entry. */
    private static int height(@Nullable Object item) {
        return item instanceof Page page ? 1 + (page.isBottom() ? 0 : height(page.slot(0))) : 0;
    }

    private static void push(Page page, int from, int to, Deque<Object> items) {
        for (int at = to - 1; at >= from; at--) {
            items.push(page.slot(at));
        }
    }

    private static byte[] verified(Object entry) {
        return Cell.verify(Branch.cell(entry));
    }

    private Node node(Object entry) {
        verified(entry);
        return new Node(entry, acls, owners);
    }
}
