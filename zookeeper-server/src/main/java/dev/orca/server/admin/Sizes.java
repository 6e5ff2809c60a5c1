package dev.orca.server.admin;

import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code orca du}.
 *
 * @param unreadable znodes that were counted without their value and all below them
 */
public record Sizes(Subtree total, List<Subtree> largest, long unreadable) {
    public static final int MAX_DEPTH = 32;
    public static final int MAX_ROWS = 250;

    public record Query(String path, int depth, int limit, boolean byZnodes) {}

    /** @param bytes of the values */
    public record Subtree(String path, long znodes, long bytes) {}

    /** @param readable null if all is, so that the tree's own counts will do */
    static Sizes of(Tree tree, Query query, @Nullable BiPredicate<String, Node> readable) throws Refusal {
        if (query.depth < 1 || query.depth > MAX_DEPTH || query.limit < 1 || query.limit > MAX_ROWS) {
            throw new Refusal("the depth must be 1 to " + MAX_DEPTH + ", and the limit 1 to " + MAX_ROWS);
        }
        Node top = tree.find(query.path);
        if (top == null || (readable != null && !readable.test(query.path, top))) {
            throw new Refusal(top == null ? "there is no such znode" : "not allowed to read that znode");
        }
        Count count = new Count(query, readable);
        Walks.visit(tree, query.path, count);
        return count.finish();
    }

    private static final class Open {
        final String path;
        long znodes;
        long bytes;

        Open(String path) {
            this.path = path;
        }
    }

    private static final class Count implements Tree.Visitor {
        private final Query query;
        private final @Nullable BiPredicate<String, Node> readable;
        private final Comparator<Subtree> smallestFirst;
        private final PriorityQueue<Subtree> largest;
        private final Deque<Open> open = new ArrayDeque<>();
        private long unreadable;

        Count(Query query, @Nullable BiPredicate<String, Node> readable) {
            this.query = query;
            this.readable = readable;
            this.smallestFirst = Comparator.comparingLong(query.byZnodes ? Subtree::znodes : Subtree::bytes)
                    .thenComparingLong(Subtree::znodes)
                    .thenComparing(Subtree::path, Comparator.reverseOrder());
            this.largest = new PriorityQueue<>(smallestFirst);
        }

        @Override
        public boolean enter(String path, int depth, Node node) {
            closeBelow(depth);
            if (depth <= query.depth) {
                open.push(new Open(path));
            }
            Open sum = open.element();
            sum.znodes++;
            if (readable != null && !readable.test(path, node)) {
                unreadable++;
                return false;
            }
            if (readable == null && depth == query.depth) {
                sum.znodes += node.descendants();
                sum.bytes += node.subtreeBytes();
                return false;
            }
            sum.bytes += node.stat().dataLength();
            return true;
        }

        private void closeBelow(int depth) {
            while (open.size() > depth) {
                Open done = open.pop();
                open.element().znodes += done.znodes;
                open.element().bytes += done.bytes;
                largest.add(new Subtree(Texts.shown(done.path), done.znodes, done.bytes));
                if (largest.size() > query.limit) {
                    largest.remove();
                }
            }
        }

        Sizes finish() {
            closeBelow(1);
            Open top = open.element();
            return new Sizes(
                    new Subtree(Texts.shown(top.path), top.znodes, top.bytes),
                    largest.stream().sorted(smallestFirst.reversed()).toList(),
                    unreadable);
        }
    }
}
