package org.apache.zookeeper.server;

import dev.orca.server.admin.Desk;
import dev.orca.server.admin.OperatorMessage;
import dev.orca.server.admin.Tally;
import dev.orca.server.request.Transport;
import java.io.IOException;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.ServerCnxn.DisconnectReason;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Transport} that both factories share. Internal to Orca. */
@NullMarked
abstract class OrcaTransport implements Transport {
    private final ServerCnxn cnxn;
    private @Nullable Desk desk;

    OrcaTransport(ServerCnxn cnxn) {
        this.cnxn = cnxn;
    }

    @Override
    public void run(RequestHeader header, RequestRecord body) throws IOException {
        if (!cnxn.isZKServerRunning()) {
            throw new IOException("the server has stopped serving");
        }
        if (header.getType() == OperatorMessage.OP_CODE) {
            touchSession();
            desk().take(header, body);
            return;
        }
        if (Tally.isRunning()) {
            Tally.note(cnxn.zkServer, cnxn, header.getType(), body, this::sentBytes);
        }
        cnxn.zkServer.processPacket(cnxn, header, body);
    }

    abstract long sentBytes();

    private Desk desk() {
        if (desk == null) {
            ServerCnxnFactory port =
                    cnxn.isSecure() ? cnxn.zkServer.getSecureServerCnxnFactory() : cnxn.zkServer.getServerCnxnFactory();
            desk = new Desk(cnxn.zkServer, cnxn, port instanceof OrcaFactory orca ? orca.replica() : null);
        }
        return desk;
    }

    /** No lane knows of an operator's requests in flight, and its transfers and counts belong to one role. */
    @Override
    public boolean endsWithRole() {
        return desk != null;
    }

    @Override
    public long received() {
        return cnxn.getPacketsReceived();
    }

    @Override
    public long unanswered() {
        return cnxn.getOutstandingRequests();
    }

    @Override
    public int sessionTimeoutMillis() {
        return cnxn.getSessionTimeout();
    }

    @Override
    public void touchSession() {
        OrcaSessions.renew(cnxn.zkServer, cnxn);
    }

    @Override
    public void closeNow(DisconnectReason reason) {
        cnxn.close(reason);
    }

    @Override
    public String toString() {
        return "the connection from %s (session 0x%x)".formatted(cnxn.getRemoteSocketAddress(), cnxn.getSessionId());
    }
}
