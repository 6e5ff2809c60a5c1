package dev.orca.server.tree;

import static java.util.Objects.requireNonNull;

import dev.orca.tree.Applied;
import dev.orca.tree.Change;
import dev.orca.tree.Outcome;
import dev.orca.tree.Owners;
import dev.orca.tree.Txn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.ByteBufferInputStream;
import org.apache.zookeeper.server.DataTree.ProcessTxnResult;
import org.apache.zookeeper.txn.CheckVersionTxn;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.CreateContainerTxn;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.apache.zookeeper.txn.CreateTTLTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.Nullable;

/** Translates ZooKeeper's transactions for the tree, and the outcomes back. */
public final class Txns {
    /** ZooKeeper's result, with what the watches of other lanes must hear of. */
    public static final class Result extends ProcessTxnResult {
        private final List<Change> changes;

        Result(List<Change> changes) {
            this.changes = changes;
        }

        public List<Change> changes() {
            return changes;
        }
    }

    private Txns() {}

    public static Txn of(TxnHeader header, @Nullable Record body) {
        long session = header.getClientId();
        return switch (header.getType()) {
            case OpCode.createSession ->
                new Txn.OpenSession(session, ((CreateSessionTxn) requireNonNull(body)).getTimeOut());
            case OpCode.closeSession ->
                new Txn.CloseSession(
                        session, body instanceof CloseSessionTxn close ? close.getPaths2Delete() : List.of());
            case OpCode.setACL -> setAcl((SetACLTxn) requireNonNull(body));
            case OpCode.multi -> multi(session, (MultiTxn) requireNonNull(body));
            default -> part(session, body);
        };
    }

    private static Txn setAcl(SetACLTxn set) {
        return new Txn.SetAcl(set.getPath(), Jute.acl(set.getAcl()), set.getVersion());
    }

    private static Txn multi(long session, MultiTxn multi) {
        List<Txn.Part> parts = new ArrayList<>(multi.getTxns().size());
        for (org.apache.zookeeper.txn.Txn part : multi.getTxns()) {
            Record body = emptyPart(part.getType());
            try {
                ByteBufferInputStream.byteBuffer2Record(ByteBuffer.wrap(part.getData()), body);
            } catch (IOException e) {
                throw new UncheckedIOException("a part of a multi is malformed", e);
            }
            parts.add(part(session, body));
        }
        return new Txn.Multi(parts);
    }

    private static Record emptyPart(int type) {
        return switch (type) {
            case OpCode.create, OpCode.create2 -> new CreateTxn();
            case OpCode.createTTL -> new CreateTTLTxn();
            case OpCode.createContainer -> new CreateContainerTxn();
            case OpCode.delete, OpCode.deleteContainer -> new DeleteTxn();
            case OpCode.setData -> new SetDataTxn();
            case OpCode.check -> new CheckVersionTxn();
            case OpCode.error -> new ErrorTxn();
            default -> throw new IllegalArgumentException("a multi has a part of type " + type);
        };
    }

    private static Txn.Part part(long session, @Nullable Record body) {
        if (body instanceof SetDataTxn set) {
            return new Txn.SetData(set.getPath(), set.getData(), set.getVersion());
        } else if (body instanceof CreateTxn create) {
            long owner = create.getEphemeral() ? session : Owners.NONE;
            return new Txn.Create(
                    create.getPath(), create.getData(), Jute.acl(create.getAcl()), owner, create.getParentCVersion());
        } else if (body instanceof DeleteTxn delete) {
            return new Txn.Delete(delete.getPath());
        } else if (body instanceof ErrorTxn error) {
            return new Txn.Refused(error.getErr());
        } else if (body instanceof CheckVersionTxn check) {
            return new Txn.Check(check.getPath());
        } else if (body instanceof CreateContainerTxn create) {
            return new Txn.Create(
                    create.getPath(),
                    create.getData(),
                    Jute.acl(create.getAcl()),
                    Owners.CONTAINER,
                    create.getParentCVersion());
        } else if (body instanceof CreateTTLTxn create) {
            // ZooKeeper logs a createTTL whose flags ask for no TTL, and then stops on it, at each start too.
            return !Owners.isValidTtl(create.getTtl())
                    ? new Txn.Refused(Outcome.BAD_ARGUMENTS)
                    : new Txn.Create(
                            create.getPath(),
                            create.getData(),
                            Jute.acl(create.getAcl()),
                            Owners.ttl(create.getTtl()),
                            create.getParentCVersion());
        }
        throw new IllegalArgumentException("not a transaction: " + body);
    }

    public static ProcessTxnResult result(TxnHeader header, @Nullable Record body, Txn txn, Applied applied) {
        Outcome outcome = applied.outcome();
        ProcessTxnResult result = fill(new Result(applied.changes()), header, header.getType(), outcome);
        if (body instanceof MultiTxn multi && txn instanceof Txn.Multi parts) {
            boolean refused = parts.isRefused();
            result.multiResult = new ArrayList<>(outcome.parts().size());
            for (int i = 0; i < outcome.parts().size(); i++) {
                int type = refused ? OpCode.error : multi.getTxns().get(i).getType();
                result.multiResult.add(fill(
                        new ProcessTxnResult(), header, type, outcome.parts().get(i)));
            }
        }
        return result;
    }

    private static ProcessTxnResult fill(ProcessTxnResult result, TxnHeader header, int type, Outcome outcome) {
        result.clientId = header.getClientId();
        result.cxid = header.getCxid();
        result.zxid = header.getZxid();
        result.type = type;
        result.err = outcome.error();
        result.path = outcome.path();
        if (outcome.stat() != null && type != OpCode.create) {
            result.stat = Jute.stat(outcome.stat());
        } else if (repliesWithStat(type)) {
            // ZooKeeper serialises the reply's body after an error too, and a null there stops a standalone server.
            result.stat = new Stat();
        }
        return result;
    }

    private static boolean repliesWithStat(int type) {
        return switch (type) {
            case OpCode.create2, OpCode.createTTL, OpCode.createContainer, OpCode.setData, OpCode.setACL -> true;
            default -> false;
        };
    }
}
