package dev.orca.server.txn;

import dev.orca.core.Version;
import dev.orca.server.tree.LiveTree;
import dev.orca.tree.Tree;

/** A {@link Version} with the tree that must hear of any damage in it. */
public record TreeVersion(LiveTree owner, Tree tree) implements Version {}
