package dev.orca.bench.query;

import dev.orca.client.Child;
import dev.orca.client.OrcaClient;
import dev.orca.client.Query;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.zookeeper.KeeperException;

/** A session that times queries on one server, through the client library, and checks each answer. */
final class Asker implements AutoCloseable {
    private final Server server;
    private final OrcaClient client;
    private final long pagesBefore;
    private final long indexedBefore;

    Asker(Server server) throws InterruptedException, KeeperException {
        this.server = server;
        this.pagesBefore = server.metric("zk_orca_queries");
        this.indexedBefore = server.metric("zk_orca_queries_indexed");
        this.client = OrcaClient.over(server.connect());
    }

    /** Finds the jobs in a state, with their values, over as many pages as that takes. */
    Rounds.Probe finding(Jobs jobs, String state) {
        Query query = Query.childrenOf(Jobs.PARENT).where(Jobs.FIELD, state).withData();
        List<Integer> expected = jobs.in(state);
        return () -> time(query, Long.MAX_VALUE, expected, jobs::value);
    }

    /** In nanoseconds, without the check. */
    long time(Query query, long limit, List<Integer> expected, IntFunction<byte[]> values)
            throws IOException, InterruptedException, KeeperException {
        long start = System.nanoTime();
        List<Child> found = client.query(query).limit(limit).toList();
        long nanos = System.nanoTime() - start;
        boolean right = found.size() == expected.size();
        for (int i = 0; right && i < found.size(); i++) {
            right = found.get(i).name().equals(Jobs.name(expected.get(i)))
                    && Arrays.equals(found.get(i).data(), values.apply(expected.get(i)));
        }
        if (!right) {
            throw new IOException(server + " gave a wrong answer to " + query + ", with " + found.size()
                    + " children where " + expected.size() + " are due");
        }
        return nanos;
    }

    /** Throws unless an index has answered all of this session's queries, or else none. */
    void requireIndexed(boolean all) throws IOException {
        long pages = server.metric("zk_orca_queries") - pagesBefore;
        long indexed = server.metric("zk_orca_queries_indexed") - indexedBefore;
        if (pages == 0 || indexed != (all ? pages : 0)) {
            throw new IOException(server + " answered " + indexed + " of " + pages + " pages by an index, not "
                    + (all ? "all" : "none"));
        }
    }

    @Override
    public void close() {
        try {
            client.zooKeeper().close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
