package org.apache.zookeeper.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.server.admin.OperatorMessage;
import dev.orca.server.admin.Verb;
import dev.orca.server.request.Connection;
import io.netty.channel.Channel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.proto.RequestHeader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeldConnectionsTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandoverHoldsAllButOperators(boolean operator) throws Exception {
        OrcaNettyFactory factory = new OrcaNettyFactory();
        factory.configure(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        factory.start();
        try (SocketChannel socket = SocketChannel.open(factory.getLocalAddress())) {
            Channel channel = new NioSocketChannel(socket);
            factory.loops().get(0).register(channel).sync();

            boolean held = channel.eventLoop()
                    .submit(() -> holds(new OrcaNettyCnxn(channel, new Running(), factory), operator))
                    .get();

            assertThat(held).isEqualTo(!operator);
        } finally {
            factory.shutdown();
        }
    }

    private static boolean holds(OrcaNettyCnxn client, boolean operator) throws IOException {
        Connection connection = client.connection();
        connection.pause();
        connection.resume();
        if (operator) {
            connection.receive(
                    new RequestHeader(1, OperatorMessage.OP_CODE),
                    RequestRecord.fromRecord(OperatorMessage.request(Verb.CHALLENGE, new byte[0])));
        }
        return connection.hold();
    }

    private static final class Running extends ZooKeeperServer {
        Running() {
            sessionTracker = new SessionTrackerImpl(this, new ConcurrentHashMap<>(), DEFAULT_TICK_TIME, 1, null);
        }

        @Override
        public boolean isRunning() {
            return true;
        }
    }
}
