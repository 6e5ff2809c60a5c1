package org.apache.zookeeper.server.quorum;

import dev.orca.server.link.Lobby;
import io.netty.channel.ChannelException;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** ZooKeeper's two threads for an election connection that it has accepted. They never start for one that is in the lobby. */
@NullMarked
final class OrcaVoteWorkers {
    private OrcaVoteWorkers() {}

    static final class Sender extends QuorumCnxManager.SendWorker implements Lobby.Guest {
        private static final Logger LOG = LoggerFactory.getLogger(Sender.class);

        private final QuorumCnxManager manager;
        private volatile Lobby.@Nullable Seat seat;
        private volatile boolean inLobby;

        Sender(QuorumCnxManager manager, Socket socket, Long server) {
            manager.super(socket, server);
            this.manager = manager;
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The lobby's thread may need the monitor meanwhile.
        public void start() {
            SocketChannel channel = sock.getChannel();
            Lobby lobby = manager instanceof OrcaElectionLinks links ? links.lobbyFor(sid) : null;
            if (channel == null || lobby == null) {
                super.start();
                return;
            }
            inLobby = true;
            try {
                seat = lobby.admit(channel, getRecvWorker().din, this);
                wake();
            } catch (IOException | ChannelException e) {
                LOG.info("The election connection from server {} has ended already: {}", sid, e.toString());
                finish();
            }
        }

        /** There is something in its queue. */
        void wake() {
            Optional.ofNullable(seat).ifPresent(Lobby.Seat::wake);
        }

        @Override
        synchronized boolean finish() {
            Optional.ofNullable(seat).ifPresent(Lobby.Seat::close);
            return super.finish();
        }

        @Override
        public void received(ByteBuffer message) {
            manager.addToRecvQueue(new QuorumCnxManager.Message(message, sid));
        }

        @Override
        public @Nullable ByteBuffer nextToSend() {
            return running
                    ? Objects.requireNonNull(manager.queueSendMap.get(sid)).poll()
                    : null;
        }

        @Override
        public void left() {
            finish();
        }
    }

    static final class Receiver extends QuorumCnxManager.RecvWorker {
        Receiver(
                QuorumCnxManager manager,
                Socket socket,
                DataInputStream input,
                Long server,
                QuorumCnxManager.SendWorker sender) {
            manager.super(socket, input, server, sender);
        }

        @Override
        public synchronized void start() {
            if (!(sw instanceof Sender sender && sender.inLobby)) {
                super.start();
            }
        }
    }
}
