package dev.orca.client;

import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** The results of a query, each page fetched when the one before is used up. */
final class Pages extends Spliterators.AbstractSpliterator<Child> {
    private final ZooKeeper zooKeeper;
    private final Query query;
    private Page page;
    private Iterator<Child> rest;

    Pages(ZooKeeper zooKeeper, Query query) throws KeeperException, InterruptedException {
        super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
        this.zooKeeper = zooKeeper;
        this.query = query;
        this.page = Page.fetch(zooKeeper, query);
        this.rest = page.children().iterator();
    }

    @Override
    public boolean tryAdvance(Consumer<? super Child> action) {
        while (!rest.hasNext()) {
            String cursor = page.next();
            if (cursor == null) {
                return false;
            }
            page = fetchAfter(cursor);
            rest = page.children().iterator();
        }
        action.accept(rest.next());
        return true;
    }

    private Page fetchAfter(String cursor) {
        try {
            return Page.fetch(zooKeeper, query.after(cursor));
        } catch (KeeperException e) {
            throw new QueryBrokenOffException(cursor, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new QueryBrokenOffException(cursor, e);
        }
    }
}
