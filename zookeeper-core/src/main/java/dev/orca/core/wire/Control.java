package dev.orca.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Grant;
import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.Question;
import dev.orca.cad.ReadRule;
import dev.orca.cad.Report;
import dev.orca.cad.Roster;
import dev.orca.cad.Status;
import dev.orca.cad.WriteRule;
import dev.orca.saucr.Standing;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The encoding of Orca's control messages. Each starts with a version byte. A later release may append fields, which
 * this one ignores; any other change takes a new version.
 */
public final class Control {
    private static final byte VERSION = 1;
    private static final int HELLO_MAGIC = 0x4f524341;
    private static final int ROSTER_ENTRY_BYTES = Long.BYTES + 2;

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
        return put(start(size(roster)), roster).array();
    }

    public static Roster roster(byte @Nullable [] data) throws IOException {
        return decode("roster", data, Control::getRoster);
    }

    public static byte[] encode(Lineage lineage) {
        byte[] bytes = LineageCodec.encode(lineage);
        return start(bytes.length).put(bytes).array();
    }

    public static Lineage lineage(byte @Nullable [] data) throws IOException {
        return decode("lineage", data, Control::getLineage);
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
        byte[] secret = hello.secret()
                .map(bits -> ByteBuffer.allocate(1 + 2 * Long.BYTES)
                        .put(flag(true))
                        .putLong(bits.high())
                        .putLong(bits.low())
                        .array())
                .orElse(new byte[] {flag(false)});
        byte[] appended = hello.lineage()
                .map(LineageCodec::encode)
                .map(lineage -> ByteBuffer.allocate(lineage.length + Long.BYTES + 1 + secret.length)
                        .put(lineage)
                        .putLong(hello.roleEndedNanos())
                        .put(flag(hello.takesHandover()))
                        .put(secret)
                        .array())
                .orElse(new byte[0]);
        ByteBuffer out = ByteBuffer.allocate(
                        handshake.length + Integer.BYTES + 6 + Long.BYTES + size(hello.roster()) + appended.length)
                .put(handshake)
                .putInt(HELLO_MAGIC)
                .put(VERSION)
                .put(code(hello.mode().writes()))
                .put(code(hello.mode().reads()))
                .put(code(hello.standing()))
                .put(flag(hello.acceptsLoss()))
                .put(flag(hello.wantsSnapshot()))
                .putLong(hello.removalNanos());
        return put(out, hello.roster()).put(appended).array();
    }

    /** Reads what is left of a handshake packet. Empty if the sender is not Orca. */
    public static Optional<Hello> hello(ByteBuffer rest) throws IOException {
        if (rest.remaining() < Integer.BYTES || rest.getInt() != HELLO_MAGIC) {
            return Optional.empty();
        }
        byte[] data = new byte[rest.remaining()];
        rest.get(data);
        return Optional.of(decode("hello", data, Control::getHello));
    }

    /** That of release 0.1.0 ends after the roster. */
    private static Hello getHello(ByteBuffer in) {
        Mode mode = getMode(in);
        Standing standing = choice(in, Standing.values());
        boolean acceptsLoss = flag(in);
        boolean wantsSnapshot = flag(in);
        long removalNanos = in.getLong();
        Roster roster = getRoster(in);
        Optional<Lineage> lineage = in.hasRemaining() ? Optional.of(getLineage(in)) : Optional.empty();
        long roleEndedNanos = lineage.isPresent() ? in.getLong() : 0;
        return new Hello(
                mode,
                standing,
                acceptsLoss,
                wantsSnapshot,
                removalNanos,
                roster,
                lineage,
                roleEndedNanos,
                in.hasRemaining() && flag(in),
                in.hasRemaining() && flag(in) ? Optional.of(new Secret(in.getLong(), in.getLong())) : Optional.empty());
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

    private static int size(Roster roster) {
        return Long.BYTES + 1 + Integer.BYTES + roster.modes().size() * ROSTER_ENTRY_BYTES;
    }

    private static ByteBuffer put(ByteBuffer out, Roster roster) {
        out.putLong(roster.version())
                .put(flag(roster.expiryOwed()))
                .putInt(roster.modes().size());
        new TreeMap<>(roster.modes())
                .forEach((server, mode) ->
                        out.putLong(server).put(code(mode.writes())).put(code(mode.reads())));
        return out;
    }

    private static Roster getRoster(ByteBuffer in) {
        long version = in.getLong();
        boolean expiryOwed = flag(in);
        int count = in.getInt();
        if (count < 0 || count > in.remaining() / ROSTER_ENTRY_BYTES) {
            throw new IllegalArgumentException("no room for " + count + " servers");
        }
        Map<Long, Mode> modes = new HashMap<>();
        for (int i = 0; i < count; i++) {
            modes.put(in.getLong(), getMode(in));
        }
        return new Roster(version, modes, expiryOwed);
    }

    private static Lineage getLineage(ByteBuffer in) {
        try {
            return LineageCodec.decode(in);
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static Mode getMode(ByteBuffer in) {
        return new Mode(choice(in, WriteRule.values()), choice(in, ReadRule.values()));
    }

    @SuppressWarnings("EnumOrdinal") // These enums say that their order is part of the wire format.
    private static byte code(Enum<?> value) {
        return (byte) value.ordinal();
    }

    private static <T> T choice(ByteBuffer in, T[] values) {
        int code = in.get();
        if (code < 0 || code >= values.length) {
            throw new IllegalArgumentException("unknown code " + code);
        }
        return values[code];
    }

    private static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
    }

    private static boolean flag(ByteBuffer in) {
        return in.get() != 0;
    }
}
