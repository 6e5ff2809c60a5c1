package dev.orca.server.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Grant;
import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Opening;
import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.Question;
import dev.orca.cad.ReadRule;
import dev.orca.cad.Report;
import dev.orca.cad.Reserve;
import dev.orca.cad.Roster;
import dev.orca.cad.Status;
import dev.orca.cad.WriteRule;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.LineageCodec;
import dev.orca.core.wire.Refusal;
import dev.orca.core.wire.Secret;
import dev.orca.saucr.Standing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ControlTest {
    private static final byte[] HELLO_MAGIC = Arrays.copyOf(Control.append(new byte[0], Hello.ZOOKEEPER), 4);

    // What a hello ends with, from its last part backward.
    private static final int RESERVE_BYTES = 1 + 3 * Long.BYTES;
    private static final int WITNESSES_BYTES = Integer.BYTES + Long.BYTES;
    private static final int FROM_FLOOR_BYTES = RESERVE_BYTES + WITNESSES_BYTES + Long.BYTES;
    private static final int FROM_SECRET_BYTES = FROM_FLOOR_BYTES + 1 + 2 * Long.BYTES;

    interface Reader {
        Object read(byte[] data) throws IOException;
    }

    record Message(String kind, Object value, byte[] bytes, Reader reader) {}

    @Provide
    Arbitrary<Message> messages() {
        return Arbitraries.longs().map(seed -> message(new Random(seed)));
    }

    @Property(seed = "1", tries = 200)
    void aMessageIsReadBackAsItWasWrittenWhateverALaterReleaseAppends(
            @ForAll("messages") Message message, @ForAll @Size(max = 8) byte[] appended) throws IOException {
        assertThat(message.reader().read(join(message.bytes(), appended))).isEqualTo(message.value());
    }

    @Property(seed = "2", tries = 40)
    void everyPrefixOfAMessageIsRefusedByName(@ForAll("messages") Message message) {
        for (int length = 0; length < message.bytes().length; length++) {
            byte[] prefix = Arrays.copyOf(message.bytes(), length);
            int missing = message.bytes().length - length;
            boolean endsBetweenParts = message.value() instanceof Hello
                    ? Set.of(
                                    RESERVE_BYTES,
                                    RESERVE_BYTES + WITNESSES_BYTES,
                                    FROM_FLOOR_BYTES,
                                    FROM_SECRET_BYTES,
                                    FROM_SECRET_BYTES + 1)
                            .contains(missing)
                    : message.value() instanceof Roster && missing == WITNESSES_BYTES;
            if (length != lengthWithoutLineage(message) && !endsBetweenParts) {
                assertThatIOException()
                        .isThrownBy(() -> message.reader().read(prefix))
                        .withMessageContaining(message.kind());
            }
        }
    }

    @Example
    void aHelloThatEndsAfterTheRosterIsFromAServerThatKeepsNoLineage() throws IOException {
        Message hello = hello(new Random(5));

        Object read = hello.reader().read(Arrays.copyOf(hello.bytes(), lengthWithoutLineage(hello)));

        assertThat(((Hello) read).lineage()).isEmpty();
    }

    @Example
    void aHelloThatDoesNotSaySoIsFromAServerThatTakesNoHandover() throws IOException {
        Message hello = hello(new Random(5));
        byte[] bytes = Arrays.copyOf(hello.bytes(), hello.bytes().length - FROM_SECRET_BYTES);
        bytes[bytes.length - 1] = 1;

        assertThat(((Hello) hello.reader().read(bytes)).takesHandover()).isTrue();
        assertThat(((Hello) hello.reader().read(Arrays.copyOf(bytes, bytes.length - 1))).takesHandover())
                .isFalse();
    }

    @Example
    void aHelloThatEndsBeforeTheFloorIsFromAServerThatKnowsNoWitness() throws IOException {
        Message hello = hello(new Random(5));

        Hello read = (Hello) hello.reader().read(Arrays.copyOf(hello.bytes(), hello.bytes().length - FROM_FLOOR_BYTES));

        assertThat(read.floor()).isEmpty();
        assertThat(read.reserve()).isEmpty();
        assertThat(read.roster().witnesses()).isEmpty();
    }

    private static int lengthWithoutLineage(Message message) {
        return message.value() instanceof Hello hello
                ? message.bytes().length
                        - LineageCodec.encode(hello.lineage().orElseThrow()).length
                        - Long.BYTES
                        - 1
                        - FROM_SECRET_BYTES
                : -1;
    }

    @Property(seed = "3", tries = 20)
    void anotherVersionIsRefused(
            @ForAll("messages") Message message, @ForAll @IntRange(min = 2, max = 127) int version) {
        byte[] bytes = message.bytes().clone();
        bytes[0] = (byte) version;

        assertThatIOException()
                .isThrownBy(() -> message.reader().read(bytes))
                .withMessage("%s has version %d, and this release reads 1", message.kind(), version);
    }

    @Property(seed = "4", tries = 60)
    void aGarbledMessageCostsLittleAndFailsOnlyWithOneLine(@ForAll("messages") Message message, @ForAll byte noise) {
        for (int at = 0; at < message.bytes().length; at++) {
            byte[] bytes = message.bytes().clone();
            bytes[at] = noise;
            long before = Allocation.soFar();
            IOException refusal = null;
            try {
                message.reader().read(bytes);
            } catch (IOException e) {
                refusal = e;
            }

            assertThat(Allocation.soFar() - before).isLessThan(Allocation.LIMIT_BYTES);
            if (refusal != null) {
                assertThat(refusal.getMessage()).contains(message.kind()).hasLineCount(1);
            }
        }
    }

    @Example
    void aRosterThatClaimsMoreServersThanItHoldsIsRefused() {
        byte[] bytes = Control.encode(Roster.EMPTY);
        ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, Integer.MAX_VALUE);

        assertThatIOException()
                .isThrownBy(() -> Control.roster(bytes))
                .withMessage("bad roster: no room for 2147483647 servers");
    }

    @Example
    void zooKeepersHandshakeHasNoHello() throws IOException {
        assertThat(Control.hello(ByteBuffer.allocate(0))).isEmpty();
        assertThat(Control.hello(ByteBuffer.allocate(16))).isEmpty();
    }

    private static Message message(Random random) {
        return switch (random.nextInt(1_000) % 6) {
            case 0 -> status(random);
            case 1 -> report(random);
            case 2 -> hello(random);
            case 3 -> {
                Lineage lineage = lineage(random);
                yield new Message("lineage", lineage, Control.encode(lineage), Control::lineage);
            }
            case 4 -> {
                Refusal refusal = new Refusal("it lacks " + random.nextLong(), random.nextBoolean());
                yield new Message("refusal", refusal, Control.encode(refusal), Control::refusal);
            }
            default -> {
                Roster roster = roster(random);
                yield new Message("roster", roster, Control.encode(roster), Control::roster);
            }
        };
    }

    private static Message status(Random random) {
        Status status = new Status(
                random.nextLong(),
                random.nextLong(),
                random.nextLong(),
                random.nextLong(),
                random.nextLong(),
                new Grant(random.nextLong(), random.nextLong()),
                pick(random, WriteRule.values()),
                random.nextBoolean(),
                random.nextBoolean());
        return new Message("status", status, Control.encode(status), Control::status);
    }

    private static Message report(Random random) {
        List<Long> zxids = random.longs(3).sorted().boxed().toList();
        Report report = new Report(
                random.nextLong(),
                random.nextLong(),
                new Progress(zxids.get(2), zxids.get(1), zxids.get(0)),
                random.nextLong(),
                new Question(random.nextLong(), random.nextBoolean()),
                random.nextBoolean());
        return new Message("report", report, Control.encode(report), Control::report);
    }

    private static Message hello(Random random) {
        Hello hello = new Hello(
                mode(random),
                pick(random, Standing.values()),
                random.nextBoolean(),
                random.nextBoolean(),
                random.nextLong(),
                roster(random),
                Optional.of(lineage(random)),
                random.nextLong(),
                random.nextBoolean(),
                Optional.of(new Secret(random.nextLong(), random.nextLong())),
                OptionalLong.of(random.nextLong()),
                Optional.of(new Reserve(random.nextLong(), random.nextLong(), random.nextLong())));
        byte[] whole = Control.append(new byte[0], hello);
        return new Message(
                "hello",
                hello,
                Arrays.copyOfRange(whole, HELLO_MAGIC.length, whole.length),
                data -> Control.hello(ByteBuffer.wrap(join(HELLO_MAGIC, data))).orElseThrow());
    }

    private static Lineage lineage(Random random) {
        Lineage lineage = Lineage.NONE
                .withId(new EnsembleId(random.nextLong(), random.nextLong(), random.nextBoolean()))
                .withDurable(random.nextLong());
        for (int epoch = 0; epoch < random.nextInt(5); epoch++) {
            Opening opening = new Opening(epoch, random.nextLong(), random.nextLong(), random.nextBoolean());
            lineage = lineage.opened(opening, Set.of(random.nextLong(), random.nextLong()));
        }
        return lineage;
    }

    private static Roster roster(Random random) {
        Map<Long, Mode> modes = new HashMap<>();
        for (int left = random.nextInt(8); left > 0; left--) {
            modes.put(random.nextLong(), mode(random));
        }
        return new Roster(random.nextLong(), modes, Set.of(random.nextLong()), random.nextBoolean());
    }

    private static Mode mode(Random random) {
        return new Mode(pick(random, WriteRule.values()), pick(random, ReadRule.values()));
    }

    private static <T> T pick(Random random, T[] values) {
        return values[random.nextInt(values.length)];
    }

    private static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}
