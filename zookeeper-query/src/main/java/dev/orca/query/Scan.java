package dev.orca.query;

import dev.orca.tree.Children;
import dev.orca.tree.Node;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Fills one page from candidates in name order, within a budget of work.
 *
 * <p>A page can end early, with the last name that it looked at as its cursor. In a walk that name says nothing of any
 * value. Among an index's candidates it would say that this child matches, so there an unreadable one never becomes the
 * cursor, nor moves it.
 */
final class Scan {
    /** In units of about a microsecond: one for each child, ACL entry and 256 bytes of JSON. */
    static final int BUDGET = 20_000;

    private static final int BYTES_IN_A_UNIT = 256;

    private final Query query;
    private final Reader reader;
    private final PageText page;
    private long spent;
    private long spentOnHidden;
    private @Nullable String cursor;

    Scan(Query query, Reader reader) throws IOException {
        this.query = query;
        this.reader = reader;
        this.page = new PageText(query, reader.maxReplyBytes());
    }

    byte[] walk(Children children) throws IOException {
        for (Iterator<Node> all = children.from(query.start()); all.hasNext(); ) {
            Node child = all.next();
            String name = child.name();
            if (!name.startsWith(query.prefix())) {
                break;
            }
            if (spent >= BUDGET || !take(name, child, mayShow(name, child))) {
                return page.finish(cursor);
            }
        }
        return page.finish(null);
    }

    /** Null if too many changed children are hidden from this reader, and a walk must do it. */
    byte @Nullable [] among(Index.Candidates candidates, Children children) throws IOException {
        while (candidates.names().hasNext()) {
            String name = candidates.names().next();
            if (!name.startsWith(query.prefix())) {
                break;
            }
            Node child = children.find(name);
            if (child != null && mayShow(name, child)) {
                if (spent >= BUDGET || !take(name, child, true)) {
                    return page.finish(cursor);
                }
            } else if (child != null && Collections.binarySearch(candidates.changed(), name) >= 0) {
                spentOnHidden += cost(name, child);
                if (spentOnHidden > BUDGET) {
                    return null;
                }
            }
        }
        return page.finish(null);
    }

    /** Returns false if the child belongs on the next page. */
    private boolean take(String name, Node child, boolean readable) throws IOException {
        spent += cost(name, child);
        if ((readable && matches(child)) ? !page.add(name, child) : !page.canEndWith(name)) {
            return false;
        }
        cursor = name;
        return true;
    }

    private long cost(String name, Node child) {
        boolean checked = query.readsChildren() && !child.acl().isReadableByAnyone();
        return weight(name) + (checked ? (long) child.acl().size() * reader.identities() : 0);
    }

    static long weight(String name) {
        return 1L + name.length() / BYTES_IN_A_UNIT;
    }

    private boolean mayShow(String name, Node child) {
        return !query.readsChildren()
                || child.acl().isReadableByAnyone()
                || reader.mayRead((query.parent().equals("/") ? "" : query.parent()) + "/" + name, child.acl());
    }

    private boolean matches(Node child) {
        if (query.conditions().isEmpty()) {
            return true;
        }
        byte[] value = child.value();
        spent += value == null ? 0 : (long) value.length * query.conditions().size() / BYTES_IN_A_UNIT;
        return query.conditions().stream().allMatch(condition -> condition.matches(value));
    }
}
