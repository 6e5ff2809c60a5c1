package dev.orca.bench.store;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import site.ycsb.Status;

/**
 * Unary gRPC calls over one plain HTTP/2 connection. A full gRPC stack would put a second Netty and a dozen more jars
 * into the distribution, for four calls. The connection's event loop owns all mutable state.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, which fails every call.
final class GrpcConnection extends Http2FrameAdapter {
    /** A byte that says "not compressed", and the message's length. */
    private static final int PREFIX_BYTES = 5;

    private record Call(Store.Reply reply, ByteBuf response) {}

    private final EventLoopGroup loop = new NioEventLoopGroup(1);
    private final Map<Integer, Call> calls = new HashMap<>();
    private final String authority;
    private final Http2ConnectionHandler http2;
    private final ChannelFuture connected;

    private GrpcConnection(InetSocketAddress server) {
        authority = server.getHostString() + ":" + server.getPort();
        http2 = new Http2ConnectionHandlerBuilder()
                .server(false)
                .frameListener(this)
                .build();
        connected = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(http2)
                .connect(server);
        connected
                .channel()
                .closeFuture()
                .addListener(closed ->
                        List.copyOf(calls.keySet()).forEach(stream -> end(stream, Status.SERVICE_UNAVAILABLE)));
    }

    static GrpcConnection open(InetSocketAddress server) throws IOException, InterruptedException {
        GrpcConnection connection = new GrpcConnection(server);
        if (!connection.connected.await().isSuccess()) {
            connection.close();
            throw new IOException("cannot connect to " + connection.authority, connection.connected.cause());
        }
        return connection;
    }

    /** The reply's value is the response message. */
    void call(String path, ByteBuf request, Store.Reply reply) {
        loop.execute(() -> {
            ChannelHandlerContext context = connected.channel().pipeline().context(http2);
            if (context == null || !isOpen()) {
                reply.accept(Status.SERVICE_UNAVAILABLE, null);
                return;
            }
            int stream = http2.connection().local().incrementAndGetNextStreamId();
            calls.put(stream, new Call(reply, Unpooled.buffer()));
            Http2Headers headers = new DefaultHttp2Headers(false)
                    .method("POST")
                    .scheme("http")
                    .path(path)
                    .authority(authority)
                    .add("content-type", "application/grpc")
                    .add("te", "trailers");
            ByteBuf body = context.alloc().ioBuffer(PREFIX_BYTES + request.readableBytes());
            body.writeByte(0).writeInt(request.readableBytes()).writeBytes(request);
            http2.encoder().writeHeaders(context, stream, headers, 0, false, context.newPromise());
            http2.encoder().writeData(context, stream, body, 0, true, context.newPromise());
            connected.channel().flush();
        });
    }

    boolean isOpen() {
        return connected.channel().isActive();
    }

    void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    @Override
    public int onDataRead(ChannelHandlerContext context, int stream, ByteBuf data, int padding, boolean last) {
        int consumed = data.readableBytes() + padding;
        Call call = calls.get(stream);
        if (call != null) {
            call.response().writeBytes(data);
        }
        return consumed;
    }

    @Override
    public void onHeadersRead(
            ChannelHandlerContext context,
            int stream,
            Http2Headers headers,
            int dependency,
            short weight,
            boolean exclusive,
            int padding,
            boolean last) {
        if (last) {
            String code = String.valueOf(headers.get("grpc-status"));
            end(stream, code.equals("0") ? Status.OK : new Status("GRPC_" + code, "The call failed."));
        }
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext context, int stream, long errorCode) {
        end(stream, Status.SERVICE_UNAVAILABLE);
    }

    private void end(int stream, Status status) {
        Call call = calls.remove(stream);
        if (call != null) {
            call.reply()
                    .accept(
                            status,
                            status.isOk() ? ByteBufUtil.getBytes(call.response().skipBytes(PREFIX_BYTES)) : null);
        }
    }
}
