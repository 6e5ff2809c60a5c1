package dev.orca.simulator.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.MultiResponse;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.CheckVersionRequest;
import org.apache.zookeeper.proto.Create2Response;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetACLResponse;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetDataResponse;
import org.apache.zookeeper.txn.TxnHeader;

/** One transaction of the {@link Model}, worked out from the request and not from what the leader made of it. */
final class Transition {
    private final Model before;
    private final TxnHeader header;
    private final List<String> touched = new ArrayList<>(2);
    private Model after;

    Transition(Model before, TxnHeader header) {
        this.before = before;
        this.header = header;
        this.after = new Model(before);
    }

    Model after() {
        return after;
    }

    List<String> touched() {
        return touched;
    }

    void openSession() {
        after.sessions.add(header.getClientId());
    }

    Answer closeSession() {
        after.sessions.remove(header.getClientId());
        before.znodes.forEach((path, znode) -> {
            if (znode.stat.getEphemeralOwner() == header.getClientId()) {
                remove(path);
            }
        });
        return Answer.of(null);
    }

    /** Returns false if the leader should have refused. */
    boolean deleteContainer(String path) {
        Znode znode = after.znodes.get(path);
        boolean empty = znode != null && znode.stat.getNumChildren() == 0;
        if (empty) {
            remove(path);
        }
        return empty;
    }

    Answer write(Record request, String address) {
        if (request instanceof MultiOperationRecord parts) {
            return multi(parts, address);
        } else if (request instanceof CreateRequest create) {
            return create(create, address);
        } else if (request instanceof DeleteRequest delete) {
            return delete(delete, address);
        } else if (request instanceof SetDataRequest set) {
            return change(
                    set.getPath(),
                    address,
                    ZooDefs.Perms.WRITE,
                    stat -> fits(set.getVersion(), stat.getVersion()),
                    znode -> setData(znode, set));
        } else if (request instanceof SetACLRequest set) {
            return change(
                    set.getPath(),
                    address,
                    ZooDefs.Perms.ADMIN,
                    stat -> fits(set.getVersion(), stat.getAversion()),
                    znode -> setAcl(znode, set));
        }
        CheckVersionRequest check = (CheckVersionRequest) request;
        return Answer.failing(refusal(
                check.getPath(), address, ZooDefs.Perms.READ, stat -> fits(check.getVersion(), stat.getVersion())));
    }

    private static boolean fits(int wanted, int version) {
        return wanted == -1 || wanted == version;
    }

    private Code refusal(String path, String address, int permission, Predicate<Stat> versionFits) {
        Znode znode = after.znodes.get(path);
        if (znode == null) {
            return Code.NONODE;
        }
        return !znode.allows(address, permission)
                ? Code.NOAUTH
                : versionFits.test(znode.stat) ? Code.OK : Code.BADVERSION;
    }

    private Answer change(
            String path, String address, int permission, Predicate<Stat> versionFits, Function<Znode, Record> change) {
        Code code = refusal(path, address, permission, versionFits);
        return code == Code.OK ? Answer.of(change.apply(edit(path))) : Answer.failing(code);
    }

    private Record setData(Znode znode, SetDataRequest set) {
        znode.value = set.getData();
        znode.stat.setDataLength(set.getData().length);
        znode.stat.setVersion(znode.stat.getVersion() + 1);
        znode.stat.setMzxid(header.getZxid());
        znode.stat.setMtime(header.getTime());
        return new SetDataResponse(znode.stat);
    }

    private static Record setAcl(Znode znode, SetACLRequest set) {
        znode.acl = set.getAcl();
        znode.stat.setAversion(znode.stat.getAversion() + 1);
        return new SetACLResponse(znode.stat);
    }

    private Answer create(CreateRequest create, String address) {
        Code code = refusal(parentOf(create.getPath()), address, ZooDefs.Perms.CREATE, any -> true);
        if (code != Code.OK) {
            return Answer.failing(code);
        }
        Znode parent = Objects.requireNonNull(after.znodes.get(parentOf(create.getPath())));
        CreateMode mode = CreateMode.fromFlag(create.getFlags(), CreateMode.PERSISTENT);
        String path = create.getPath()
                + (mode.isSequential() ? String.format(Locale.ROOT, "%010d", parent.childrenEver) : "");
        if (after.znodes.containsKey(path)) {
            return Answer.failing(Code.NODEEXISTS);
        } else if (parent.stat.getEphemeralOwner() != 0) {
            return Answer.failing(Code.NOCHILDRENFOREPHEMERALS);
        }
        Znode znode = new Znode(create.getData(), create.getAcl());
        znode.stat.setCzxid(header.getZxid());
        znode.stat.setMzxid(header.getZxid());
        znode.stat.setPzxid(header.getZxid());
        znode.stat.setCtime(header.getTime());
        znode.stat.setMtime(header.getTime());
        znode.stat.setDataLength(create.getData().length);
        znode.stat.setEphemeralOwner(mode.isEphemeral() ? header.getClientId() : 0);
        after.znodes.put(path, znode);
        childrenChanged(path, 1).childrenEver++;
        return Answer.of(new Create2Response(path, znode.stat));
    }

    private Answer delete(DeleteRequest delete, String address) {
        Code code = refusal(parentOf(delete.getPath()), address, ZooDefs.Perms.DELETE, any -> true);
        Znode znode = after.znodes.get(delete.getPath());
        if (code != Code.OK || znode == null) {
            return Answer.failing(code == Code.OK ? Code.NONODE : code);
        } else if (!fits(delete.getVersion(), znode.stat.getVersion())) {
            return Answer.failing(Code.BADVERSION);
        } else if (znode.stat.getNumChildren() > 0) {
            return Answer.failing(Code.NOTEMPTY);
        }
        remove(delete.getPath());
        return Answer.of(null);
    }

    private Answer multi(MultiOperationRecord parts, String address) {
        MultiResponse response = new MultiResponse();
        for (Op part : parts) {
            Answer answer = write(part.toRequestRecord(), address);
            if (answer.code() != Code.OK) {
                return failedMulti(parts.size(), response.size(), answer.code());
            } else if (answer.body() instanceof Create2Response created) {
                response.add(new OpResult.CreateResult(created.getPath()));
            } else if (answer.body() instanceof SetDataResponse set) {
                response.add(new OpResult.SetDataResult(set.getStat()));
            } else {
                response.add(
                        part.getType() == ZooDefs.OpCode.delete
                                ? new OpResult.DeleteResult()
                                : new OpResult.CheckResult());
            }
        }
        return Answer.of(response);
    }

    private Answer failedMulti(int parts, int failed, Code cause) {
        after = before;
        touched.clear();
        MultiResponse response = new MultiResponse();
        for (int i = 0; i < parts; i++) {
            Code code = i < failed ? Code.OK : i == failed ? cause : Code.RUNTIMEINCONSISTENCY;
            response.add(new OpResult.ErrorResult(code.intValue()));
        }
        return Answer.of(response);
    }

    private void remove(String path) {
        after.znodes.remove(path);
        childrenChanged(path, -1);
    }

    private Znode childrenChanged(String child, int by) {
        touched.add(child);
        Znode parent = edit(parentOf(child));
        parent.stat.setNumChildren(parent.stat.getNumChildren() + by);
        parent.stat.setCversion(parent.stat.getCversion() + 1);
        parent.stat.setPzxid(header.getZxid());
        return parent;
    }

    private Znode edit(String path) {
        touched.add(path);
        Znode copy = Objects.requireNonNull(after.znodes.get(path)).copy();
        after.znodes.put(path, copy);
        return copy;
    }

    private static String parentOf(String path) {
        return path.substring(0, Math.max(1, path.lastIndexOf('/')));
    }
}
