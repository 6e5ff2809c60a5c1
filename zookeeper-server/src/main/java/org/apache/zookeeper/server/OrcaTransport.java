package org.apache.zookeeper.server;

import dev.orca.server.request.Transport;
import java.io.IOException;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.ServerCnxn.DisconnectReason;
import org.jspecify.annotations.NullMarked;

/** The part of a {@link Transport} that both factories share. Internal to Orca. */
@NullMarked
abstract class OrcaTransport implements Transport {
    private final ServerCnxn cnxn;

    OrcaTransport(ServerCnxn cnxn) {
        this.cnxn = cnxn;
    }

    @Override
    public void run(RequestHeader header, RequestRecord body) throws IOException {
        if (!cnxn.isZKServerRunning()) {
            throw new IOException("the server has stopped serving");
        }
        cnxn.zkServer.processPacket(cnxn, header, body);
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
