package dev.orca.server.query;

import dev.orca.query.Answer;
import dev.orca.query.Reader;
import dev.orca.server.tree.Jute;
import dev.orca.tree.Acl;
import dev.orca.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;

/** Answers one server's queries, on any thread, and counts them. */
public final class Queries {
    private final IndexKeeper keeper;
    private final LongAdder answered = new LongAdder();
    private final LongAdder indexed = new LongAdder();

    /** A request's client, as ZooKeeper's checks see it. */
    public record Asker(ZooKeeperServer server, ServerCnxn connection, List<Id> ids) implements Reader {
        @Override
        public boolean mayRead(String path, Acl acl) {
            try {
                server.checkACL(connection, Jute.acl(acl), ZooDefs.Perms.READ, ids, path, null);
                return true;
            } catch (KeeperException.NoAuthException e) {
                return false;
            }
        }

        @Override
        public int identities() {
            return Math.max(1, ids.size());
        }

        @Override
        public int maxReplyBytes() {
            return BinaryInputArchive.maxBuffer;
        }
    }

    public Queries(IndexKeeper keeper) {
        this.keeper = keeper;
    }

    public byte[] answer(String path, Tree version, Asker asker) {
        Answer answer = Answer.to(path, version, keeper.indexes(), asker);
        answered.increment();
        if (answer.indexed()) {
            indexed.increment();
        }
        return answer.json();
    }

    public IndexKeeper keeper() {
        return keeper;
    }

    public void describe(Map<String, Object> vitals) {
        vitals.put("orca_queries", answered.sum());
        vitals.put("orca_queries_indexed", indexed.sum());
        keeper.describe(vitals);
    }
}
