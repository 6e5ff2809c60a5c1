package org.apache.zookeeper.server;

import java.io.IOException;
import java.util.List;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.audit.AuditHelper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.server.DataTree.ProcessTxnResult;
import org.apache.zookeeper.server.util.RequestPathMetricsCollector;
import org.apache.zookeeper.txn.SetDataTxn;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * The server that ZooKeeper's code for replies sees on one lane: with that lane's tree, and with each transaction already
 * applied. All else is forwarded to the real one. Internal to Orca.
 */
@NullMarked
public final class OrcaLaneServer extends ZooKeeperServer {
    private final ZooKeeperServer server;
    private final ZKDatabase database;
    private final FinalRequestProcessor replies;

    private @Nullable ProcessTxnResult applied;

    public OrcaLaneServer(ZooKeeperServer server, OrcaTree tree) {
        this.server = server;
        this.database = tree.equals(server.getZKDatabase().getDataTree())
                ? server.getZKDatabase()
                : new ZKDatabase(null) {
                    @Override
                    public DataTree createDataTree() {
                        return tree;
                    }
                };
        this.replies = new FinalRequestProcessor(this);
        setServerCnxnFactory(server.getServerCnxnFactory());
        setSecureServerCnxnFactory(server.getSecureServerCnxnFactory());
    }

    /** @param result null for a request without a transaction */
    public void answer(Request request, @Nullable ProcessTxnResult result) {
        if (request.cnxn == null) {
            new FinalRequestProcessor(server).processRequest(request);
        } else if (result != null && request.getHdr().getType() == OpCode.reconfig) {
            answerReconfig(request, result);
        } else {
            applied = result;
            replies.processRequest(request);
            applied = null;
        }
    }

    /** ZooKeeper would ask this server for its peer. The transaction has the same text. */
    private void answerReconfig(Request reconfig, ProcessTxnResult result) {
        decInProcess();
        requestFinished(reconfig);
        AuditHelper.addAuditLog(reconfig, result);
        try {
            reconfig.cnxn.sendResponse(
                    new ReplyHeader(reconfig.cxid, reconfig.zxid, result.err),
                    new GetDataResponse(((SetDataTxn) reconfig.getTxn()).getData(), result.stat),
                    "response");
        } catch (IOException e) {
            reconfig.cnxn.sendCloseSession();
        }
    }

    @Override
    public ProcessTxnResult processTxn(Request request) {
        return applied == null ? server.processTxn(request) : applied;
    }

    @Override
    public ZKDatabase getZKDatabase() {
        return database;
    }

    @Override
    public long getLastProcessedZxid() {
        return database.getDataTreeLastProcessedZxid();
    }

    /** ZooKeeper's own passes itself to the authentication providers. */
    @Override
    public void checkACL(
            ServerCnxn connection, List<ACL> acl, int permission, List<Id> identities, String path, List<ACL> newAcl)
            throws KeeperException.NoAuthException {
        server.checkACL(connection, acl, permission, identities, path, newAcl);
    }

    @Override
    public void decInProcess() {
        server.decInProcess();
    }

    @Override
    public void requestFinished(Request request) {
        server.requestFinished(request);
    }

    @Override
    public ServerStats serverStats() {
        return server.serverStats();
    }

    @Override
    public RequestPathMetricsCollector getRequestPathMetricsCollector() {
        return server.getRequestPathMetricsCollector();
    }

    @Override
    public void finishSessionInit(ServerCnxn connection, boolean valid) {
        server.finishSessionInit(connection, valid);
    }
}
