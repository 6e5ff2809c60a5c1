package dev.orca.simulator.plant;

import dev.orca.cad.Footprint;
import dev.orca.cad.ReadGate;
import dev.orca.query.Answer;
import dev.orca.query.Indexes;
import dev.orca.query.Query;
import dev.orca.query.Reader;
import dev.orca.simulator.check.Page;
import dev.orca.simulator.load.Twist;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Bug;
import dev.orca.tree.Acl;
import dev.orca.tree.Tree;
import java.util.ArrayList;
import java.util.List;

/** Bugs that make a query's reply old, wrong or telling. */
public final class QueryBugs {
    /** Whether the client may read the candidate in hand. */
    private static final ThreadLocal<Boolean> READABLE = ThreadLocal.withInitial(() -> true);

    private static final class Superuser implements Reader {
        @Override
        public boolean mayRead(String path, Acl acl) {
            return true;
        }

        @Override
        public int identities() {
            return 1;
        }

        @Override
        public int maxReplyBytes() {
            return Integer.MAX_VALUE;
        }
    }

    private QueryBugs() {}

    @Twist(bug = Bug.QUERY_WAITS_FOR_PARENT, in = "Footprints", call = "Query.mayReadChildren")
    public static boolean parentAlone(Call call) {
        return false;
    }

    @Twist(bug = Bug.QUERY_WAITS_FOR_RESULTS, in = "Footprints.ofRead", call = "Footprints.value")
    public static Footprint resultsAlone(Call call) throws Throwable {
        String path = call.argument(0, String.class);
        String parent = Query.parentOf(path);
        if (parent == null) {
            return call.proceed(Footprint.class);
        }
        Tree tree = RunningServer.current().peer().replica().storage().tree().version();
        List<String> paths = new ArrayList<>(List.of(parent, path));
        Page.of(Answer.to(path, tree, Indexes.NONE, new Superuser()).json())
                .names()
                .forEach(name -> paths.add(parent + "/" + name));
        return new Footprint.Nodes(paths);
    }

    @Twist(bug = Bug.QUERY_HELD_FOR_PARENT, in = "Footprints", call = "Query.mayReadChildren")
    public static boolean holdForParent(Call call) {
        return false;
    }

    @Twist(bug = Bug.QUERY_HELD_FOR_PARENT, in = "Lane", call = "ReadGate.admit")
    public static ReadGate.Wait waitForAll(Call call) throws Throwable {
        boolean isQuery = call.argument(1, Footprint.class) instanceof Footprint.Nodes nodes
                && nodes.paths().stream().anyMatch(path -> Query.parentOf(path) != null);
        return (isQuery ? call.with(1, Footprint.EVERYTHING) : call).proceed(ReadGate.Wait.class);
    }

    @Twist(bug = Bug.QUERY_HELD_FOR_RESULTS, in = "Footprints.ofRead", call = "Footprints.value")
    public static Footprint holdForResults(Call call) throws Throwable {
        return resultsAlone(call);
    }

    @Twist(bug = Bug.QUERY_HELD_FOR_RESULTS, in = "Lane", call = "ReadGate.admit")
    public static ReadGate.Wait stillWaitForAll(Call call) throws Throwable {
        return waitForAll(call);
    }

    @Twist(bug = Bug.CURSOR_NAMES_HIDDEN_MATCH, in = "Scan.among", call = "Scan.mayShow")
    public static boolean takeEveryCandidate(Call call) throws Throwable {
        READABLE.set(call.proceed(Boolean.class));
        return true;
    }

    @Twist(bug = Bug.CURSOR_NAMES_HIDDEN_MATCH, in = "Scan.among", call = "Scan.take")
    public static boolean takeAsInAWalk(Call call) throws Throwable {
        return call.with(3, READABLE.get()).proceed(Boolean.class);
    }

    @Twist(bug = Bug.QUERY_SHOWS_HIDDEN, in = "Scan", call = "Acl.isReadableByAnyone")
    public static boolean allReadable(Call call) {
        return true;
    }

    @Twist(bug = Bug.QUERY_TAKES_WATCH, in = "VirtualNodes", call = "GetDataRequest.getWatch")
    public static boolean overlookWatch(Call call) {
        return false;
    }

    @Twist(bug = Bug.STALE_INDEX_TRUSTED, in = "Index.changesIn", call = "Children.compare")
    public static boolean nothingChanged(Call call) {
        return true;
    }
}
