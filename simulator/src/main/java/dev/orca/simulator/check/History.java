package dev.orca.simulator.check;

import dev.orca.cad.Mode;
import dev.orca.core.Zxids;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Invariant;
import dev.orca.tree.Tree;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.Nullable;

/** All that leaders have proposed, on every branch. */
public final class History {
    private final Scene scene;
    private final Entry genesis = new Entry();
    private final List<Reign> reigns = new ArrayList<>();
    private final List<Operation> writes = new ArrayList<>();
    private final Map<Long, SessionAudit> sessions = new HashMap<>();

    public History(Scene scene) {
        this.scene = scene;
    }

    public Entry genesis() {
        return genesis;
    }

    /** Returns what the client must append to its request, where ZooKeeper reads no further. */
    int number(Operation write) {
        writes.add(write);
        return writes.size() - 1;
    }

    void opened(long session, SessionAudit audit) {
        sessions.put(session, audit);
    }

    /** A leader has established its epoch, with this tree. */
    Reign establish(int leader, long epoch, Mode mode, Tree tree) {
        Entry base = tree.zxid() == 0 ? genesis : null;
        String difference = "nobody has proposed it";
        for (int i = reigns.size() - 1; i >= 0 && base == null; i--) {
            if (reigns.get(i).epoch() == Zxids.epoch(tree.zxid())) {
                Entry candidate = reigns.get(i).at(tree.zxid());
                Optional<String> found = candidate.model().differenceTo(tree);
                base = found.isEmpty() ? candidate : null;
                difference = found.orElse(difference);
            }
        }
        if (base == null) {
            scene.violated(
                    Invariant.EQUAL_TREES,
                    "server " + leader + " leads from " + Zxids.hex(tree.zxid()) + ", but " + difference);
        }
        reigns.add(new Reign(reigns.size(), epoch, mode, base == null ? genesis : base));
        return reigns.get(reigns.size() - 1);
    }

    /** The history of a log that ends with this zxid, while no epoch has been used twice. */
    Entry endingWith(long zxid) {
        for (Reign reign : reigns) {
            if (reign.epoch() == Zxids.epoch(zxid)) {
                return reign.at(zxid);
            }
        }
        return genesis;
    }

    /** @param request with its transaction */
    public void proposed(Reign reign, Request request) {
        TxnHeader header = request.getHdr();
        Entry parent = reign.head();
        Transition transition = new Transition(parent.model(), header);
        Operation write = writeOf(request);
        Answer answer = null;
        if (header.getType() == OpCode.createSession) {
            transition.openSession();
        } else if (header.getType() == OpCode.closeSession) {
            answer = transition.closeSession();
            SessionAudit audit = sessions.get(header.getClientId());
            if (write == null && audit != null) {
                audit.expires(reign);
            }
        } else if (header.getType() == OpCode.deleteContainer) {
            String path = ((DeleteTxn) request.getTxn()).getPath();
            if (!transition.deleteContainer(path)) {
                scene.violated(
                        Invariant.REPLIES_MATCH_MODEL, "the leader deletes " + path + ", which is no empty container");
            }
        } else if (write != null && write.type() != OpCode.reconfig && !refusesSession(request)) {
            write.sending().session().proposing(write, reign);
            answer = transition.write(write.request(), write.sending().session().address());
        }
        Entry entry = reign.propose(header.getZxid(), transition);
        if (write != null) {
            if (write.proposed() != null) {
                scene.violated(Invariant.SESSION_ORDER, write + " is proposed a second time, as " + entry);
            }
            write.proposed(new Operation.Proposed(entry, answer));
        }
    }

    private @Nullable Operation writeOf(Request request) {
        byte[] body = request.readRequestBytes();
        boolean own =
                request.type == OpCode.createSession || request.sessionId == 0 || body == null || body.length == 0;
        return own ? null : writes.get(ByteBuffer.wrap(body).getInt(body.length - Integer.BYTES));
    }

    private static boolean refusesSession(Request request) {
        KeeperException refusal = request.getException();
        return refusal != null && (refusal.code() == Code.SESSIONMOVED || refusal.code() == Code.SESSIONEXPIRED);
    }
}
