package dev.orca.core.wire;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Opening;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The bytes of a lineage, on disk and on the wire. What carries them has the version, and may append to them. */
public final class LineageCodec {
    private static final int FIXED_BYTES = 3 * Long.BYTES + 1 + 2 * Integer.BYTES;
    private static final int OPENING_BYTES = 3 * Long.BYTES + 1;

    private LineageCodec() {}

    public static byte[] encode(Lineage lineage) {
        List<Opening> openings = lineage.openings();
        ByteBuffer out = ByteBuffer.allocate(
                FIXED_BYTES + openings.size() * OPENING_BYTES + lineage.voters().size() * Long.BYTES);
        EnsembleId id = lineage.id();
        out.putLong(id.value()).putLong(id.epoch()).put(flag(id.bound()));
        out.putLong(lineage.durable()).putInt(openings.size());
        for (Opening opening : openings) {
            out.putLong(opening.epoch()).putLong(opening.token()).putLong(opening.base());
            out.put(flag(opening.withLoss()));
        }
        out.putInt(lineage.voters().size());
        new TreeSet<>(lineage.voters()).forEach(out::putLong);
        return out.array();
    }

    public static Lineage decode(ByteBuffer in) throws IOException {
        try {
            EnsembleId id = new EnsembleId(in.getLong(), in.getLong(), in.get() != 0);
            long durable = in.getLong();
            List<Opening> openings = new ArrayList<>();
            for (int left = in.getInt(); left > 0; left--) {
                openings.add(new Opening(in.getLong(), in.getLong(), in.getLong(), in.get() != 0));
            }
            Set<Long> voters = new HashSet<>();
            for (int left = in.getInt(); left > 0; left--) {
                voters.add(in.getLong());
            }
            return new Lineage(id, openings, voters, durable);
        } catch (BufferUnderflowException e) {
            throw new IOException("a lineage is cut short", e);
        }
    }

    private static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
    }
}
