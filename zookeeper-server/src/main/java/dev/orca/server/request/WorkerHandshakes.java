package dev.orca.server.request;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ApplicationProtocolNegotiator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSessionContext;

/** A context whose handshakes do their cryptography on workers. Netty's own delegating context cannot be told to. */
final class WorkerHandshakes extends SslContext {
    private final SslContext context;

    WorkerHandshakes(SslContext context) {
        this.context = context;
    }

    @Override
    protected SslHandler newHandler(ByteBufAllocator allocator, boolean startTls) {
        Handshakes.Handshake handshake = Handshakes.OF_PROCESS.next();
        SslHandler handler = context.newHandler(allocator, handshake);
        handler.handshakeFuture().addListener(handshake::end);
        // The patrol keeps the time, and allows for a crowd.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }

    @Override
    public boolean isClient() {
        return context.isClient();
    }

    @Override
    public List<String> cipherSuites() {
        return context.cipherSuites();
    }

    @Override
    @SuppressWarnings("deprecation") // The superclass still demands it.
    public ApplicationProtocolNegotiator applicationProtocolNegotiator() {
        return context.applicationProtocolNegotiator();
    }

    @Override
    public SSLEngine newEngine(ByteBufAllocator allocator) {
        return context.newEngine(allocator);
    }

    @Override
    public SSLEngine newEngine(ByteBufAllocator allocator, String peerHost, int peerPort) {
        return context.newEngine(allocator, peerHost, peerPort);
    }

    @Override
    public SSLSessionContext sessionContext() {
        return context.sessionContext();
    }
}
