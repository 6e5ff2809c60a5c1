package dev.orca.core.wire;

import static dev.orca.core.wire.Fields.choice;
import static dev.orca.core.wire.Fields.code;
import static dev.orca.core.wire.Fields.flag;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Grant;
import dev.orca.cad.Lineage;
import dev.orca.cad.Progress;
import dev.orca.cad.Question;
import dev.orca.cad.Report;
import dev.orca.cad.Reserve;
import dev.orca.cad.Roster;
import dev.orca.cad.Status;
import dev.orca.cad.WriteRule;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The encoding of Orca's control messages. Each starts with a version byte. A later release may append fields, which
 * this one ignores; any other change takes a new version.
 */
public final class Control {
    private static final byte VERSION = 1;
    private static final int HELLO_MAGIC = 0x4f524341;

    private Control() {}

    public static byte[] encode(Status status) {
        return start(7 * Long.BYTES + 3)
                .putLong(status.stamp())
                .putLong(status.committed())
                .putLong(status.durable())
                .putLong(status.flushThrough())
                .putLong(status.answered())
                .putLong(status.grant().requestStamp())
                .putLong(status.grant().durationNanos())
                .put(code(status.writes()))
                .put(flag(status.fast()))
                .put(flag(status.wantsReport()))
                .array();
    }

    public static Status status(byte @Nullable [] data) throws IOException {
        return decode(
                "status",
                data,
                in -> new Status(
                        in.getLong(),
                        in.getLong(),
                        in.getLong(),
                        in.getLong(),
                        in.getLong(),
                        new Grant(in.getLong(), in.getLong()),
                        choice(in, WriteRule.values()),
                        flag(in),
                        flag(in)));
    }

    public static byte[] encode(Report report) {
        return start(7 * Long.BYTES + 2)
                .putLong(report.stamp())
                .putLong(report.echo())
                .putLong(report.progress().received())
                .putLong(report.progress().vouched())
                .putLong(report.progress().persisted())
                .putLong(report.demand())
                .putLong(report.question().ticket())
                .put(flag(report.question().barrier()))
                .put(flag(report.wantsLease()))
                .array();
    }

    public static Report report(byte @Nullable [] data) throws IOException {
        return decode(
                "report",
                data,
                in -> new Report(
                        in.getLong(),
                        in.getLong(),
                        new Progress(in.getLong(), in.getLong(), in.getLong()),
                        in.getLong(),
                        new Question(in.getLong(), flag(in)),
                        flag(in)));
    }

    public static byte[] encode(Roster roster) {
        return Fields.putWitnesses(Fields.putModes(start(Fields.size(roster)), roster), roster)
                .array();
    }

    public static Roster roster(byte @Nullable [] data) throws IOException {
        return decode("roster", data, in -> Fields.withWitnesses(in, Fields.modes(in)));
    }

    public static byte[] encode(Reserve reserve) {
        return Fields.put(start(3 * Long.BYTES), reserve).array();
    }

    public static Reserve reserve(byte @Nullable [] data) throws IOException {
        return decode("reserve", data, Fields::reserve);
    }

    public static byte[] encode(Lineage lineage) {
        byte[] bytes = LineageCodec.encode(lineage);
        return start(bytes.length).put(bytes).array();
    }

    public static Lineage lineage(byte @Nullable [] data) throws IOException {
        return decode("lineage", data, Fields::lineage);
    }

    public static byte[] encode(Refusal refusal) {
        byte[] reason = refusal.reason().getBytes(UTF_8);
        return start(1 + Integer.BYTES + reason.length)
                .put(flag(refusal.hasQuorum()))
                .putInt(reason.length)
                .put(reason)
                .array();
    }

    public static Refusal refusal(byte @Nullable [] data) throws IOException {
        return decode("refusal", data, in -> {
            boolean hasQuorum = flag(in);
            int length = in.getInt();
            return new Refusal(UTF_8.decode(in.slice().limit(length)).toString(), hasQuorum);
        });
    }

    /** ZooKeeper's own handshake data, followed by the hello. */
    public static byte[] append(byte[] handshake, Hello hello) {
        byte[] fields = HelloCodec.encode(hello);
        return ByteBuffer.allocate(handshake.length + Integer.BYTES + 1 + fields.length)
                .put(handshake)
                .putInt(HELLO_MAGIC)
                .put(VERSION)
                .put(fields)
                .array();
    }

    /** Reads what is left of a handshake packet. Empty if the sender is not Orca. */
    public static Optional<Hello> hello(ByteBuffer rest) throws IOException {
        if (rest.remaining() < Integer.BYTES || rest.getInt() != HELLO_MAGIC) {
            return Optional.empty();
        }
        byte[] data = new byte[rest.remaining()];
        rest.get(data);
        return Optional.of(decode("hello", data, HelloCodec::decode));
    }

    private static <T> T decode(String what, byte @Nullable [] data, Function<ByteBuffer, T> reader)
            throws IOException {
        if (data == null || data.length == 0) {
            throw new IOException("empty " + what);
        }
        if (data[0] != VERSION) {
            throw new IOException(what + " has version " + data[0] + ", and this release reads " + VERSION);
        }
        try {
            return reader.apply(ByteBuffer.wrap(data, 1, data.length - 1));
        } catch (BufferUnderflowException e) {
            throw new IOException(what + " is cut short at " + data.length + " bytes", e);
        } catch (IllegalArgumentException e) {
            throw new IOException("bad " + what + ": " + e.getMessage(), e);
        }
    }

    private static ByteBuffer start(int bytes) {
        return ByteBuffer.allocate(1 + bytes).put(VERSION);
    }
}
