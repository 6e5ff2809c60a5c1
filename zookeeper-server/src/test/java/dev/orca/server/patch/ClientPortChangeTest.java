package dev.orca.server.patch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a reconfig of a server's client address does to the default connection factory. */
class ClientPortChangeTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private ServerCnxnFactory factory;
    private InetSocketAddress first;

    @BeforeEach
    void listen() throws IOException {
        factory = ServerCnxnFactory.createFactory(new InetSocketAddress(LOOPBACK, 0), 0);
        factory.start();
        first = factory.getLocalAddress();
    }

    @AfterEach
    void stop() {
        factory.shutdown();
    }

    @Test
    void returnsToItsPortAfterAMoveToATakenOne() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, LOOPBACK)) {
            factory.reconfigure(new InetSocketAddress(LOOPBACK, taken.getLocalPort()));
        }

        factory.reconfigure(first);

        assertAnswers();
    }

    @Test
    void freesItsPortBeforeItListensOnItAgain() throws Exception {
        for (int i = 0; i < 20; i++) {
            factory.reconfigure(first);
            assertAnswers();
        }
    }

    private void assertAnswers() throws Exception {
        assertThat(FourLetterWordMain.send4LetterWord(LOOPBACK.getHostAddress(), first.getPort(), "srvr"))
                .contains("not currently serving");
    }
}
