package dev.orca.core.wire;

import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.Reserve;
import dev.orca.cad.Roster;
import dev.orca.cad.WriteRule;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The parts that control messages share. A bad one throws {@link IllegalArgumentException}. */
final class Fields {
    private static final int MODE_ENTRY_BYTES = Long.BYTES + 2;

    private Fields() {}

    /** Of its modes and its witnesses. */
    static int size(Roster roster) {
        return Long.BYTES
                + 1
                + 2 * Integer.BYTES
                + roster.modes().size() * MODE_ENTRY_BYTES
                + roster.witnesses().size() * Long.BYTES;
    }

    /** All of a roster that release 0.1.0 knows. */
    static ByteBuffer putModes(ByteBuffer out, Roster roster) {
        out.putLong(roster.version())
                .put(flag(roster.expiryOwed()))
                .putInt(roster.modes().size());
        new TreeMap<>(roster.modes()).forEach((server, mode) -> put(out.putLong(server), mode));
        return out;
    }

    static Roster modes(ByteBuffer in) {
        long version = in.getLong();
        boolean expiryOwed = flag(in);
        Map<Long, Mode> modes = new HashMap<>();
        for (int left = count(in, MODE_ENTRY_BYTES); left > 0; left--) {
            modes.put(in.getLong(), mode(in));
        }
        return new Roster(version, modes, Set.of(), expiryOwed);
    }

    static ByteBuffer putWitnesses(ByteBuffer out, Roster roster) {
        out.putInt(roster.witnesses().size());
        new TreeSet<>(roster.witnesses()).forEach(out::putLong);
        return out;
    }

    static Roster withWitnesses(ByteBuffer in, Roster modes) {
        Set<Long> witnesses = new HashSet<>();
        for (int left = in.hasRemaining() ? count(in, Long.BYTES) : 0; left > 0; left--) {
            witnesses.add(in.getLong());
        }
        return new Roster(modes.version(), modes.modes(), witnesses, modes.expiryOwed());
    }

    private static int count(ByteBuffer in, int bytesEach) {
        int count = in.getInt();
        if (count < 0 || count > in.remaining() / bytesEach) {
            throw new IllegalArgumentException("no room for " + count + " servers");
        }
        return count;
    }

    static ByteBuffer put(ByteBuffer out, Reserve reserve) {
        return out.putLong(reserve.base()).putLong(reserve.usedBytes()).putLong(reserve.limitBytes());
    }

    static Reserve reserve(ByteBuffer in) {
        return new Reserve(in.getLong(), in.getLong(), in.getLong());
    }

    static Lineage lineage(ByteBuffer in) {
        try {
            return LineageCodec.decode(in);
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    static ByteBuffer put(ByteBuffer out, Mode mode) {
        return out.put(code(mode.writes())).put(code(mode.reads()));
    }

    static Mode mode(ByteBuffer in) {
        return new Mode(choice(in, WriteRule.values()), choice(in, ReadRule.values()));
    }

    @SuppressWarnings("EnumOrdinal") // These enums say that their order is part of the wire format.
    static byte code(Enum<?> value) {
        return (byte) value.ordinal();
    }

    static <T> T choice(ByteBuffer in, T[] values) {
        int code = in.get();
        if (code < 0 || code >= values.length) {
            throw new IllegalArgumentException("unknown code " + code);
        }
        return values[code];
    }

    static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
    }

    static boolean flag(ByteBuffer in) {
        return in.get() != 0;
    }
}
