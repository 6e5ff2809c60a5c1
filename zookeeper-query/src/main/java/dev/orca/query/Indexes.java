package dev.orca.query;

import dev.orca.tree.Children;
import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The indexes that one server keeps, as of some version. It never changes, so any thread may query it. */
public final class Indexes {
    public static final String PATH = "/zookeeper/orca/indexes";
    public static final Indexes NONE = new Indexes(List.of(), 0);

    private static final int MAX_DECLARATIONS = 64;

    /** How an index is doing on this server. Only a ready one is used. */
    public enum State {
        READY,
        BUILDING,
        ELSEWHERE,
        OVER_LIMIT,
        BAD
    }

    /** @param problem why a declaration is bad, or else empty */
    public record Status(String name, State state, String problem) {}

    private record Subject(String parent, Field field) {}

    /** @param failedAt the number of children with which it did not fit */
    private record Slot(
            Status status,
            long mzxid,
            @Nullable Subject subject,
            @Nullable Index index,
            int failedAt) {
        Slot in(State state, @Nullable Index next, int children) {
            return new Slot(new Status(status.name, state, ""), mzxid, subject, next, children);
        }

        long heapBytes() {
            return index == null ? 0 : index.heapBytes();
        }
    }

    private final List<Slot> slots;
    private final int ignored;

    private Indexes(List<Slot> slots, int ignored) {
        this.slots = slots;
        this.ignored = ignored;
    }

    /** Takes up what the tree declares. It builds nothing, so it is quick. */
    public Indexes declaredIn(Tree tree, long server) {
        Children declarations = tree.childrenOf(PATH);
        List<Slot> next = new ArrayList<>();
        for (Iterator<Node> all = declarations.from(""); all.hasNext() && next.size() < MAX_DECLARATIONS; ) {
            Node node = all.next();
            String name = node.name();
            next.add(slots.stream()
                    .filter(slot -> slot.status.name.equals(name)
                            && slot.mzxid == node.storedStat().mzxid())
                    .findAny()
                    .orElseGet(() -> declare(node, server)));
        }
        if (next.size() != slots.size() || !next.containsAll(slots)) {
            // Room may have come free.
            next.replaceAll(slot -> slot.status.state == State.OVER_LIMIT ? slot.in(State.BUILDING, null, 0) : slot);
        }
        return new Indexes(next, declarations.count() - next.size());
    }

    private static Slot declare(Node node, long server) {
        long mzxid = node.storedStat().mzxid();
        try {
            Declaration declared = Declaration.parse(node.value());
            Subject subject = new Subject(declared.parent(), Field.parse(declared.field()));
            return new Slot(
                    new Status(node.name(), declared.isKeptBy(server) ? State.BUILDING : State.ELSEWHERE, ""),
                    mzxid,
                    subject,
                    null,
                    0);
        } catch (BadQueryException e) {
            return new Slot(new Status(node.name(), State.BAD, String.valueOf(e.getMessage())), mzxid, null, null, 0);
        }
    }

    /** Brings each index to this version. A new one costs a walk of its children, and gets only the room that is left. */
    public Indexes builtFor(Tree tree, long maxBytes, Runnable pace) {
        List<Slot> next = new ArrayList<>(slots);
        for (int at = 0; at < next.size(); at++) {
            Slot slot = next.get(at);
            long others = next.stream().mapToLong(Slot::heapBytes).sum() - slot.heapBytes();
            next.set(at, build(slot, tree, maxBytes - others, pace));
        }
        return new Indexes(next, ignored);
    }

    private static Slot build(Slot slot, Tree tree, long room, Runnable pace) {
        if (slot.subject == null || slot.status.state == State.ELSEWHERE) {
            return slot;
        }
        Children children = tree.childrenOf(slot.subject.parent);
        if (slot.status.state == State.OVER_LIMIT && children.count() > slot.failedAt * 0.9) {
            return slot;
        }
        Index last = slot.index == null || slot.index.isDamaged() ? new Index(slot.subject.field) : slot.index;
        Index built = last.of(children, room, pace);
        return built == null ? slot.in(State.OVER_LIMIT, null, children.count()) : slot.in(State.READY, built, 0);
    }

    @Nullable
    Index on(String parent, Field field) {
        Subject wanted = new Subject(parent, field);
        for (Slot slot : slots) {
            if (slot.index != null && wanted.equals(slot.subject) && !slot.index.isDamaged()) {
                return slot.index;
            }
        }
        return null;
    }

    public List<Status> statuses() {
        List<Status> all = new ArrayList<>(slots.stream().map(Slot::status).toList());
        if (ignored > 0) {
            all.add(new Status(
                    ignored + " more", State.BAD, "only the first " + MAX_DECLARATIONS + " declarations count"));
        }
        return all;
    }

    /** Whether any must follow the writes. */
    public boolean areKept() {
        return slots.stream().anyMatch(slot -> slot.status.state == State.READY || slot.status.state == State.BUILDING);
    }

    public long heapBytes() {
        return slots.stream().mapToLong(Slot::heapBytes).sum();
    }
}
