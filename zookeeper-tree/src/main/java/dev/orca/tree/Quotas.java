package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each quota's usage znode as ZooKeeper does. A write counts toward the nearest quota above it alone, so with
 * nested quotas the usage is not the size of the subtree. It changes with no event and no new stat.
 */
final class Quotas {
    private static final Pattern BETWEEN_FIELDS = Pattern.compile("[,;]+");
    private static final String COUNT = "count";
    private static final String BYTES = "bytes";
    private static final long UNSET = -1;

    private final Draft draft;

    Quotas(Draft draft) {
        this.draft = draft;
    }

    /** The longest start of the path that has limits. The root's do not count. */
    static @Nullable String nearest(Object root, NodePath path) {
        Object entry = path.isAbsolute() ? SystemPaths.QUOTA.findIn(root) : null;
        NodePath limits = SystemPaths.LIMITS;
        int longest = 0;
        for (int slash = 0; entry != null && slash < path.length(); ) {
            int end = path.nameEnd(slash);
            entry = Branch.children(entry).find(path.bytes(), slash + 1, end);
            if (entry != null && Branch.children(entry).find(limits.bytes(), 1, limits.length()) != null) {
                longest = end;
            }
            slash = end;
        }
        return longest == 0 ? null : new NodePath(path.bytes(), longest).toString();
    }

    void created(NodePath path, long bytes) {
        if (SystemPaths.isQuotaUsage(path)) {
            recount(subjectOf(path));
        }
        charge(path, 1, bytes);
    }

    void charge(NodePath path, long nodes, long bytes) {
        String subject = draft.ledger().hasQuotas() ? nearest(draft.root(), path) : null;
        Spot usage = subject == null ? null : usageOf(subject);
        if (subject == null || usage == null) {
            return;
        }
        Map<String, Long> fields =
                parse(usage.header().value(Branch.cell(usage.entry()), Branch.largeValue(usage.entry())));
        if (fields == null) {
            // A client wrote something else there. ZooKeeper throws, in the middle of the transaction.
            recount(subject);
            return;
        }
        long count = fields.getOrDefault(COUNT, UNSET) + nodes;
        write(usage, count, fields.getOrDefault(BYTES, UNSET) + bytes, fields);
    }

    /** A fuzzy snapshot's usage may be of another moment than its znodes. */
    void recountAll() {
        Object top = SystemPaths.QUOTA.findIn(draft.root());
        if (top == null) {
            return;
        }
        List<String> subjects = new ArrayList<>();
        for (Walk walk = new Walk(SystemPaths.QUOTA, top); walk.advance(); ) {
            if (SystemPaths.isQuotaLimits(walk.path())) {
                subjects.add(subjectOf(walk.path()));
            }
        }
        subjects.forEach(this::recount);
    }

    private void recount(String subject) {
        Spot usage = usageOf(subject);
        if (usage == null) {
            return;
        }
        Object top = NodePath.of(subject).findIn(draft.root());
        long count = top == null ? 0 : 1 + Branch.descendants(top);
        long bytes = top == null ? 0 : Header.of(top).valueBytes() + Branch.descendantBytes(top);
        write(usage, count, bytes, Map.of());
    }

    private static String subjectOf(NodePath limitsOrUsage) {
        return limitsOrUsage.parent().toString().substring(SystemPaths.QUOTA.length());
    }

    private @Nullable Spot usageOf(String subject) {
        return draft.locate(NodePath.of(SystemPaths.QUOTA + subject + SystemPaths.USAGE));
    }

    /** Reads {@code count=1,bytes=2}, after which {@code =;name=3;name=4} may follow. Null if it is anything else. */
    private static @Nullable Map<String, Long> parse(byte @Nullable [] value) {
        if (value == null) {
            return null;
        }
        Map<String, Long> fields = new TreeMap<>();
        if (value.length == 0) {
            return fields;
        }
        for (String field : BETWEEN_FIELDS.split(new String(value, UTF_8), 0)) {
            String[] parts = field.split("=", 0);
            if (parts.length < 2) {
                return null;
            }
            try {
                fields.put(parts[0], parts[1].isEmpty() ? UNSET : Long.parseLong(parts[1]));
            } catch (NumberFormatException e) {
                return null;
            }
        }
        return fields;
    }

    private void write(Spot usage, long count, long bytes, Map<String, Long> fields) {
        StringBuilder others = new StringBuilder();
        fields.forEach((name, number) -> {
            if (!name.equals(COUNT) && !name.equals(BYTES)) {
                others.append(';').append(name).append('=').append(number);
            }
        });
        String text = COUNT + "=" + count + "," + BYTES + "=" + bytes + (others.isEmpty() ? "" : "=" + others);
        draft.setValue(usage, usage.stat(), text.getBytes(UTF_8));
    }
}
