package dev.orca.core.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/** A leader's {@link Farewell}. Release 0.1.0 sends no data in it, and reads none. */
public final class FarewellPacket {
    private static final int BYTES = 2 * Long.BYTES;

    /** ZooKeeper allows no server this id. */
    private static final long NOBODY = -1;

    private FarewellPacket() {}

    public static Packet of(Farewell farewell) {
        ByteBuffer data = ByteBuffer.allocate(BYTES)
                .putLong(farewell.successor().orElse(NOBODY))
                .putLong(farewell.promisedEpoch());
        return Packet.of(Packet.FAREWELL, 0, data.array());
    }

    public static Farewell read(Packet packet, long leader, long epoch) throws IOException {
        if (packet.dataBytes() < BYTES) {
            return new Farewell(leader, epoch, OptionalLong.empty(), 0);
        }
        ByteBuffer data = packet.read(BYTES);
        long successor = data.getLong();
        return new Farewell(
                leader, epoch, successor == NOBODY ? OptionalLong.empty() : OptionalLong.of(successor), data.getLong());
    }
}
