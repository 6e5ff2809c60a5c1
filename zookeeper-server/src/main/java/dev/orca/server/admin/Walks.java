package dev.orca.server.admin;

import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;

/** Walks of the tree for operators. They take turns and rest often, so that together they use a part of one processor. */
final class Walks {
    private static final Semaphore TURN = new Semaphore(1, true);
    private static final int ZNODES_BETWEEN_RESTS = 2000;
    private static final long REST_NANOS = 1_000_000;

    private Walks() {}

    static void visit(Tree tree, String top, Tree.Visitor visitor) {
        int[] visited = {0};
        TURN.acquireUninterruptibly();
        try {
            tree.visit(top, (path, depth, node) -> {
                if (++visited[0] % ZNODES_BETWEEN_RESTS == 0) {
                    TURN.release();
                    TURN.acquireUninterruptibly();
                    LockSupport.parkNanos(REST_NANOS);
                }
                return visitor.enter(path, depth, node);
            });
        } finally {
            TURN.release();
        }
    }

    static boolean all(Tree tree, BiPredicate<String, Node> test) {
        boolean[] passed = {true};
        visit(tree, "/", (path, depth, node) -> {
            passed[0] = passed[0] && test.test(path, node);
            return passed[0];
        });
        return passed[0];
    }
}
