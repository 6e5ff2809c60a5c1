package dev.orca.server.repair;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Opening;
import dev.orca.core.repair.Message;
import dev.orca.server.storage.TestServer;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom a server borrows from, and whom it answers. */
@Timeout(60)
class StrangersTest {
    private final BlockingQueue<Map.Entry<Long, byte[]>> sent = new LinkedBlockingQueue<>();

    @ParameterizedTest
    @CsvSource({"77, 11, true", "88, 11, false", "77, 12, false"})
    void repairBorrowsOnlyFromTheSameEnsembleAndLeader(long id, long token, boolean heals, @TempDir Path root)
            throws Exception {
        try (TestServer patient = member(root.resolve("patient"), 77, 11);
                TestServer lender = member(root.resolve("lender"), id, token)) {
            patient.close();
            patient.spoil(zxid(1, 4));
            patient.startWithoutStopping();

            new Lenders(lender).repair(patient);

            assertThat(patient.storage().fenced().isEmpty()).isEqualTo(heals);
        }
    }

    @Test
    void onlyAServerInTheConfigurationGetsAnAnswer(@TempDir Path root) throws Exception {
        byte[] question = question(new Message.AskRecords(0, Long.MAX_VALUE));
        try (TestServer server = member(root, 77, 11);
                Healer healer = healerBesideServer2(server)) {
            healer.receive(99, question);
            healer.receive(2, question);

            // Questions are answered in turn.
            assertThat(sent.take().getKey()).isEqualTo(2);
        }
    }

    @Test
    void aServerThatKnowsNoLineageIsSentNone(@TempDir Path root) throws Exception {
        byte[] question = question(new Message.AskStatus());
        try (TestServer server = member(root, 77, 11);
                Healer healer = healerBesideServer2(server)) {
            healer.receive(2, question);
            healer.receive(2, withSpareBytesZero(question));

            assertThat(lineageIn(sent.take().getValue()))
                    .isEqualTo(server.storage().lineage().get());
            assertThat(lineageIn(sent.take().getValue())).isEqualTo(Lineage.NONE);
        }
    }

    private static byte[] question(Message message) throws IOException {
        return Frame.split(1, false, MessageCodec.encode(message)).get(0);
    }

    private static byte[] withSpareBytesZero(byte[] frame) {
        ByteBuffer bytes = ByteBuffer.wrap(frame.clone()).putInt(32, 0);
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, 28);
        crc.update(bytes.array(), 32, frame.length - 32);
        return bytes.putInt(28, (int) crc.getValue()).array();
    }

    private static Lineage lineageIn(byte[] frame) throws IOException {
        ByteBuffer payload = Frame.parse(frame).payload();
        byte[] message = new byte[payload.remaining()];
        payload.get(message);
        return ((Message.Status) MessageCodec.decode(message)).lineage();
    }

    private Healer healerBesideServer2(TestServer server) {
        InvocationHandler surroundings = (self, method, arguments) -> switch (method.getName()) {
            case "otherServers" -> Set.of(2L);
            case "send" -> sent.add(Map.entry((Long) arguments[0], (byte[]) arguments[1]));
            default -> true;
        };
        Object both = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Member.class, Wire.class}, surroundings);
        return new Healer(server.storage(), (Member) both, (Wire) both);
    }

    private static TestServer member(Path root, long id, long token) throws IOException {
        TestServer server = new TestServer(root).write(1, 1, 10);
        Lineage lineage = Lineage.NONE
                .withId(new EnsembleId(id, 1, true))
                .opened(new Opening(1, token, 0, false), Set.of(1L, 2L, 3L));
        server.storage().lineage().change(old -> lineage);
        return server;
    }
}
