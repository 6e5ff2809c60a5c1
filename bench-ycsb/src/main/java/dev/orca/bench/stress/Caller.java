package dev.orca.bench.stress;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.orca.ensemble.Server;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.ByteBufferInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A session with no thread of its own, where ZooKeeper's client has two. It pings and gives up on a silent server as that
 * client does, and after a reconnect it asks again for all that is unanswered. Its event loop owns its state.
 */
final class Caller {
    /** @param longestPause a caller waits a random time up to this before it tries the next server */
    record Habits(
            List<Server> servers,
            Duration sessionTimeout,
            Duration longestPause,
            @Nullable SslContext tls) {}

    private record Call(Ask ask, CompletableFuture<Code> answer) {}

    private final EventLoop loop;
    private final Habits habits;
    private final ArrayDeque<Call> unanswered = new ArrayDeque<>();
    private ConnectResponse session;
    private @Nullable Channel channel;
    private int attempts;
    private int xid;
    private long lastZxid;
    private boolean established;
    private boolean ended;

    private volatile boolean expired;
    private volatile Runnable onEvent = () -> {};

    /** @param first which of the servers it tries first */
    Caller(EventLoop loop, Habits habits, int first) {
        this.loop = loop;
        this.habits = habits;
        this.attempts = first;
        this.session = new ConnectResponse(0, (int) habits.sessionTimeout().toMillis(), 0, new byte[16], false);
    }

    void open() {
        loop.execute(this::connect);
    }

    /** Fails for any answer but success, and for a session that has ended. */
    CompletableFuture<?> ask(Ask ask) {
        return attempt(ask)
                .thenCompose(code -> code == Code.OK
                        ? CompletableFuture.completedFuture(code)
                        : CompletableFuture.failedFuture(KeeperException.create(code)));
    }

    CompletableFuture<Code> attempt(Ask ask) {
        Call call = new Call(ask, new CompletableFuture<>());
        loop.execute(() -> {
            unanswered.add(call);
            if (ended) {
                end();
            } else if (established) {
                send(ask);
            }
        });
        return call.answer();
    }

    void onEvent(Runnable action) {
        onEvent = action;
    }

    /** Whether a server said so while this caller still wanted its session. */
    boolean expired() {
        return expired;
    }

    /** Vanishes, as a process that is killed. */
    void abandon() {
        loop.execute(this::end);
    }

    private void end() {
        ended = true;
        if (channel != null) {
            var unused = channel.close();
        }
        while (!unanswered.isEmpty()) {
            unanswered.remove().answer().complete(Code.SESSIONEXPIRED);
        }
    }

    private void connect() {
        if (ended) {
            return;
        }
        Server server = habits.servers().get(attempts++ % habits.servers().size());
        channel = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(new Pipeline())
                .connect(InetAddress.getLoopbackAddress(), server.clientPort())
                .channel();
        channel.closeFuture().addListener(closed -> {
            established = false;
            if (!ended) {
                long pause = 1
                        + ThreadLocalRandom.current()
                                .nextLong(habits.longestPause().toMillis());
                var unused = loop.schedule(this::connect, pause, MILLISECONDS);
            }
        });
    }

    private void send(Ask ask) {
        write(new RequestHeader(++xid, ask.type()), ask.body());
    }

    private void write(Record head, @Nullable Record body) {
        if (channel == null) {
            return;
        }
        ByteBuf out = channel.alloc().buffer().writeInt(0);
        try {
            BinaryOutputArchive archive = new BinaryOutputArchive(new ByteBufOutputStream(out));
            head.serialize(archive, "");
            if (body != null) {
                body.serialize(archive, "");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        var unused = channel.writeAndFlush(out.setInt(0, out.readableBytes() - Integer.BYTES));
    }

    private void handshakeAnswered(ByteBuffer message) throws IOException {
        ConnectResponse answer = new ConnectResponse();
        ByteBufferInputStream.byteBuffer2Record(message, answer);
        if (answer.getTimeOut() <= 0) {
            expired = unanswered.stream().noneMatch(call -> call.ask().type() == OpCode.closeSession);
            end();
            return;
        }
        session = answer;
        established = true;
        List.copyOf(unanswered).forEach(call -> send(call.ask()));
    }

    private void replied(ByteBuffer message) throws IOException {
        ReplyHeader header = new ReplyHeader();
        ByteBufferInputStream.byteBuffer2Record(message, header);
        if (header.getXid() == ClientCnxn.NOTIFICATION_XID) {
            onEvent.run();
        } else if (header.getXid() != ClientCnxn.PING_XID && !ended) {
            lastZxid = Math.max(lastZxid, header.getZxid());
            Call call = unanswered.remove();
            call.answer().complete(Code.get(header.getErr()));
            if (call.ask().type() == OpCode.closeSession) {
                end();
            }
        }
    }

    private final class Pipeline extends ChannelInitializer<Channel> {
        @Override
        protected void initChannel(Channel socket) {
            long timeout = session.getTimeOut();
            socket.pipeline().addLast(new IdleStateHandler(timeout * 2 / 3, timeout / 3, 0, MILLISECONDS));
            if (habits.tls() != null) {
                var handler = habits.tls().newHandler(socket.alloc());
                handler.setHandshakeTimeoutMillis(0);
                socket.pipeline().addLast(handler);
            }
            socket.pipeline().addLast(new MessageHeads(), new Reader());
        }
    }

    private final class Reader extends SimpleChannelInboundHandler<ByteBuffer> {
        @Override
        public void channelActive(ChannelHandlerContext context) {
            write(
                    new ConnectRequest(
                            0, lastZxid, session.getTimeOut(), session.getSessionId(), session.getPasswd(), false),
                    null);
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuffer message) throws IOException {
            if (established) {
                replied(message);
            } else if (context.channel().isOpen()) {
                handshakeAnswered(message);
            }
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof IdleStateEvent idle && idle.state() == IdleState.READER_IDLE) {
                var unused = context.channel().close();
            } else if (event instanceof IdleStateEvent && established) {
                write(new RequestHeader(ClientCnxn.PING_XID, OpCode.ping), null);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            var unused = context.close();
        }
    }
}
