package dev.orca.simulator.check;

import dev.orca.server.tree.Jute;
import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.MultiResponse;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.ExistsResponse;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetACLResponse;
import org.apache.zookeeper.proto.GetAllChildrenNumberRequest;
import org.apache.zookeeper.proto.GetAllChildrenNumberResponse;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.jspecify.annotations.Nullable;

/** ZooKeeper's tree and sessions at one zxid, as plainly as they can be kept. Under {@code /zookeeper} it has only what clients create. */
public final class Model {
    private static final String SYSTEM = "/zookeeper";

    final NavigableMap<String, Znode> znodes;
    final Set<Long> sessions;

    Model() {
        znodes = new TreeMap<>(Map.of("/", new Znode(new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE)));
        znodes.put(SYSTEM, new Znode(new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE));
        sessions = new HashSet<>();
    }

    Model(Model before) {
        znodes = new TreeMap<>(before.znodes);
        sessions = new HashSet<>(before.sessions);
    }

    public @Nullable Stat stat(String path) {
        Znode znode = znodes.get(path);
        return znode == null ? null : znode.stat;
    }

    public int sessionCount() {
        return sessions.size();
    }

    public boolean hasSession(long session) {
        return sessions.contains(session);
    }

    Answer read(Record request, String path, String address) {
        if (request instanceof MultiOperationRecord reads) {
            return multiRead(reads, address);
        }
        Znode znode = znodes.get(path);
        if (znode == null) {
            return Answer.failing(Code.NONODE);
        } else if (!znode.allows(address, ZooDefs.Perms.READ)) {
            return Answer.failing(Code.NOAUTH);
        } else if (request instanceof GetDataRequest) {
            return Answer.of(new GetDataResponse(znode.value, znode.stat));
        } else if (request instanceof ExistsRequest) {
            return Answer.of(new ExistsResponse(znode.stat));
        } else if (request instanceof GetACLRequest) {
            return Answer.of(new GetACLResponse(znode.acl, znode.stat));
        } else if (request instanceof GetAllChildrenNumberRequest) {
            return Answer.of(new GetAllChildrenNumberResponse(below(path).size()));
        }
        return Answer.of(new GetChildren2Response(List.copyOf(children(path).keySet()), znode.stat));
    }

    /** The code of a query's reply. Its page is for a {@link PageAudit}. */
    Answer admit(GetDataRequest query, String parent, String address) {
        Znode znode = znodes.get(parent);
        if (query.getWatch()) {
            return Answer.failing(Code.BADARGUMENTS);
        }
        return znode == null || znode.allows(address, ZooDefs.Perms.READ)
                ? Answer.of(null)
                : Answer.failing(Code.NOAUTH);
    }

    /** By name. */
    NavigableMap<String, Znode> children(String parent) {
        NavigableMap<String, Znode> children = new TreeMap<>();
        below(parent).forEach((path, znode) -> children.put(path.substring(parent.length() + 1), znode));
        children.keySet().removeIf(name -> name.contains("/"));
        return children;
    }

    private Map<String, Znode> below(String path) {
        return znodes.subMap(path + "/", path + "0");
    }

    private Answer multiRead(MultiOperationRecord reads, String address) {
        MultiResponse response = new MultiResponse();
        for (Op read : reads) {
            Answer part = read(read.toRequestRecord(), read.getPath(), address);
            if (part.body() instanceof GetDataResponse data) {
                response.add(new OpResult.GetDataResult(data.getData(), data.getStat()));
            } else if (part.body() instanceof GetChildren2Response listing) {
                response.add(new OpResult.GetChildrenResult(listing.getChildren()));
            } else {
                response.add(new OpResult.ErrorResult(part.code().intValue()));
            }
        }
        return Answer.of(response);
    }

    /** How a server's tree differs, if it does. */
    public Optional<String> differenceTo(Tree tree) {
        if (!tree.sessions().keySet().equals(sessions)) {
            return Optional.of("it has the sessions " + tree.sessions().keySet() + ", and not " + sessions);
        }
        for (Map.Entry<String, Znode> entry : znodes.entrySet()) {
            if (entry.getKey().equals(SYSTEM)) {
                continue;
            }
            Znode due = entry.getValue();
            Node found = tree.find(entry.getKey());
            boolean same = found != null
                    && (entry.getKey().equals("/")
                            ? found.childCount() == due.stat.getNumChildren() + 1
                            : Jute.stat(found.stat()).equals(due.stat)
                                    && Arrays.equals(found.value(), due.value)
                                    && found.acl().equals(Jute.acl(due.acl)));
            if (!same) {
                return Optional.of(entry.getKey() + " is "
                        + (found == null
                                ? "missing"
                                : found.stat() + ", " + found.acl().entries()) + ", and not "
                        + due.stat.toString().strip());
            }
        }
        return Optional.empty();
    }
}
