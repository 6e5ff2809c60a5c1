package dev.orca.simulator.server;

import dev.orca.query.Indexes;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Mark;
import dev.orca.simulator.story.Searches;
import dev.orca.tree.Children;
import dev.orca.tree.Tree;

/** Marks the rare turns that one process's indexes take, which no reply shows. */
public final class IndexUse {
    private final Scene scene;
    private Children indexed = Children.NONE;
    private long zxid;

    IndexUse(Scene scene) {
        this.scene = scene;
    }

    public void built(Indexes indexes, Tree from) {
        indexed = from.childrenOf(Searches.PARENT);
        zxid = from.zxid();
        if (indexes.statuses().stream().anyMatch(status -> status.state() == Indexes.State.OVER_LIMIT)) {
            scene.mark(Mark.INDEX_OVER_LIMIT);
        }
    }

    /** An index has answered a query of this version. It counts as another's only if a child differs. */
    public void answered(Tree version) {
        scene.mark(Mark.QUERY_BY_INDEX);
        if (!indexed.compare(version.childrenOf(Searches.PARENT), (here, there) -> false)) {
            scene.mark(zxid > version.zxid() ? Mark.QUERY_BY_NEWER_INDEX : Mark.QUERY_BY_OLDER_INDEX);
        }
    }
}
