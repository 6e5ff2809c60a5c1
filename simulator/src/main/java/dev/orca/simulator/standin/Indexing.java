package dev.orca.simulator.standin;

import dev.orca.query.Answer;
import dev.orca.query.Indexes;
import dev.orca.query.Reader;
import dev.orca.server.query.IndexKeeper;
import dev.orca.server.tree.LiveTree;
import dev.orca.simulator.load.StandsIn;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Dice;
import dev.orca.tree.Tree;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Fits indexes into a schedule's second or two, and sees which of them answer. */
public final class Indexing {
    private static final long ROUND_NANOS = 25 * Dice.MS;

    private Indexing() {}

    @StandsIn("IndexKeeper.new")
    public static IndexKeeper keeper(LongSupplier id, long maxBytes, Supplier<LiveTree> tree, BooleanSupplier serving) {
        IndexKeeper keeper = new IndexKeeper(id, maxBytes, tree, serving);
        RunningServer server = RunningServer.current();
        if (server.scene().story().has(Action.DECLARE_INDEX)) {
            lookForDeclarations(server, keeper);
        }
        return keeper;
    }

    /** The server itself looks once a second, when most schedules are over. */
    private static void lookForDeclarations(RunningServer server, IndexKeeper keeper) {
        server.timer(2 * ROUND_NANOS, () -> {
            if (server.serves()) {
                keeper.startIfDeclared();
            }
            if (!server.scene().calm()) {
                lookForDeclarations(server, keeper);
            }
        });
    }

    @StandsIn(value = "Duration.toNanos", in = "IndexKeeper")
    public static long rest(Duration shipped) {
        return RunningServer.current().scene().calm() ? shipped.toNanos() : ROUND_NANOS;
    }

    @StandsIn("Indexes.builtFor")
    public static Indexes build(Indexes last, Tree tree, long maxBytes, Runnable pace) {
        Indexes next = last.builtFor(tree, maxBytes, pace);
        RunningServer.current().indexUse().built(next, tree);
        return next;
    }

    @StandsIn("Answer.to")
    public static Answer answer(String path, Tree tree, Indexes indexes, Reader reader) {
        Answer answer = Answer.to(path, tree, indexes, reader);
        if (answer.indexed()) {
            RunningServer.current().indexUse().answered(tree);
        }
        return answer;
    }
}
