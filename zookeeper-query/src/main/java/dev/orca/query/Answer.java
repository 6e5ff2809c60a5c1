package dev.orca.query;

import dev.orca.tree.Children;
import dev.orca.tree.DamagedTreeException;
import dev.orca.tree.Tree;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The reply to a query, and whether an index found it. */
@SuppressWarnings("ArrayRecordComponent")
public record Answer(byte[] json, boolean indexed) {
    /** The reader must be allowed to read the parent, if there is one. The indexes may be of any version. */
    public static Answer to(String path, Tree tree, Indexes indexes, Reader reader) {
        try {
            try {
                return find(Query.parse(path), tree, indexes, reader);
            } catch (BadQueryException e) {
                return new Answer(PageText.error("BadQuery", String.valueOf(e.getMessage())), false);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Answer find(Query query, Tree tree, Indexes indexes, Reader reader) throws IOException {
        if (tree.find(query.parent()) == null) {
            return new Answer(
                    PageText.error("NoParent", "there is no znode " + BadQueryException.quoted(query.parent())), false);
        }
        Children children = tree.childrenOf(query.parent());
        byte[] page = byIndex(query, children, indexes, reader);
        return page != null ? new Answer(page, true) : new Answer(new Scan(query, reader).walk(children), false);
    }

    private static byte @Nullable [] byIndex(Query query, Children children, Indexes indexes, Reader reader)
            throws IOException {
        for (Condition condition : query.conditions()) {
            Index index = indexes.on(query.parent(), condition.field());
            if (index != null) {
                try {
                    Index.Candidates candidates = index.hidesLittleFrom(reader, query.parent())
                            ? index.candidates(condition, children, query.start())
                            : null;
                    return candidates == null ? null : new Scan(query, reader).among(candidates, children);
                } catch (DamagedTreeException e) {
                    // If the tree itself is damaged, the walk meets that too.
                    index.condemn();
                }
            }
        }
        return null;
    }
}
