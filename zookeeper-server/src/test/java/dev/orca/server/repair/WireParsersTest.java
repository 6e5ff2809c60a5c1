package dev.orca.server.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Lineage;
import dev.orca.core.repair.LoggedTxn;
import dev.orca.core.repair.Message;
import dev.orca.core.repair.SnapshotOffer;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.server.storage.TestServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireParsersTest {
    @Property(seed = "7", tries = 3000)
    void garbageOfAnyKindIsRefusedInOneLineOrMeansWhatItSays(
            @ForAll @IntRange(min = 0, max = 14) int kind, @ForAll byte[] body) throws IOException {
        byte[] bytes =
                ByteBuffer.allocate(1 + body.length).put((byte) kind).put(body).array();
        Message message;
        try {
            message = MessageCodec.decode(bytes);
        } catch (IOException e) {
            assertThat(e).hasMessageStartingWith("a repair message is malformed: ");
            return;
        }
        assertThat(MessageCodec.decode(MessageCodec.encode(message))).isEqualTo(message);
    }

    @Property(seed = "7")
    void aChangedOrCutFrameIsRefused(@ForAll byte[] payload, @ForAll @IntRange(min = 0, max = 9999) int place)
            throws IOException {
        byte[] frame = Frame.split(42, true, payload).get(0);
        assertThat(Frame.parse(frame).payload()).isEqualTo(ByteBuffer.wrap(payload));

        int index = place % frame.length;
        assertThatThrownBy(() -> Frame.parse(Arrays.copyOf(frame, index))).isInstanceOf(IOException.class);
        frame[index] ^= 1;
        assertThatThrownBy(() -> Frame.parse(frame)).isInstanceOf(IOException.class);
    }

    @Test
    void aLoanIsReadBackAsItWasWritten() throws IOException {
        byte[] txn = ByteBuffer.allocate(LoggedTxn.HEADER_BYTES)
                .putLong(LoggedTxn.ZXID_OFFSET, 8)
                .array();
        Message loan = new Message.Loan(
                new Position(2, 9),
                5,
                Lineage.NONE.withDurable(6),
                3,
                4,
                "server.1=zürich",
                7,
                List.of(LoggedTxn.of(7, txn)));

        assertThat(MessageCodec.decode(MessageCodec.encode(loan))).isEqualTo(loan);
    }

    @Test
    void aHugeLengthAllocatesNothing() {
        byte[] bytes = ByteBuffer.allocate(13)
                .put((byte) 4)
                .putLong(0)
                .putInt(Integer.MAX_VALUE)
                .array();

        assertThatThrownBy(() -> MessageCodec.decode(bytes)).hasMessageEndingWith("it ends early");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../myid", "snapshot.1/../../myid", "log.1", "snapshot.ffffffffffffffff", "snapshot."})
    void onlySnapshotsCanBeAskedFor(String name) {
        assertThatThrownBy(() -> new SnapshotOffer(name, 0, 0)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void anAnswerOfManyFramesArrivesWhole(@TempDir Path root) throws Exception {
        try (TestServer server = new TestServer(root)) {
            server.write(1, 1, 5000);
            AtomicReference<Exchanges> both = new AtomicReference<>();
            try (Exchanges exchanges =
                    new Exchanges(loopback(both), new Answers(server.storage(), new IdleDataVoter()))) {
                both.set(exchanges);
                Message ask = new Message.AskRecords(0, Long.MAX_VALUE);

                assertThat(exchanges.ask(Set.of(1L), ask, Message.Records.class, Duration.ofMinutes(1)))
                        .hasEntrySatisfying(
                                1L, answer -> assertThat(answer.records()).hasSize(5000));
                assertThat(exchanges.receivedBytes()).isGreaterThan(2L * Frame.MAX_PAYLOAD_BYTES);
            }
        }
    }

    private static Wire loopback(AtomicReference<Exchanges> end) {
        return new Wire() {
            @Override
            public boolean connected(long server) {
                return true;
            }

            @Override
            public void connect(long server) {}

            @Override
            public void repeatVote() {}

            @Override
            public void send(long server, byte[] frame) {
                Objects.requireNonNull(end.get()).receive(server, frame);
            }
        };
    }
}
