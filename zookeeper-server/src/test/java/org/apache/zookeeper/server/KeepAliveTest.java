package org.apache.zookeeper.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeepAliveTest {
    private static final String PROPERTY = "zookeeper.clientTcpKeepAlive";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nettysSocketsFollowTheSetting(boolean wanted) throws Exception {
        OrcaNettyFactory factory = new OrcaNettyFactory();
        factory.configure(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        factory.start();
        System.setProperty(PROPERTY, Boolean.toString(wanted));
        try (SocketChannel socket = SocketChannel.open(factory.getLocalAddress())) {
            Channel channel = new NioSocketChannel(socket);
            factory.loops().get(0).register(channel).sync();

            channel.eventLoop()
                    .submit(() -> new OrcaNettyCnxn(channel, null, factory))
                    .get();

            assertThat(channel.config().getOption(ChannelOption.SO_KEEPALIVE)).isEqualTo(wanted);
        } finally {
            System.clearProperty(PROPERTY);
            factory.shutdown();
        }
    }
}
