package dev.orca.server.request;

import java.io.IOException;
import java.util.function.Supplier;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.GetDataResponse;

/** The reply to a {@code getData} whose value takes work, which a worker does. */
public final class LaterValue extends GetDataResponse {
    private final Supplier<byte[]> value;
    private final int likelyBytes;

    /** @param value must read only what no later write changes */
    public LaterValue(int likelyBytes, Supplier<byte[]> value) {
        super(null, new Stat());
        this.value = value;
        this.likelyBytes = likelyBytes;
    }

    ReplyCost cost() {
        return new ReplyCost(Integer.MAX_VALUE, likelyBytes, 0);
    }

    @Override
    public byte[] getData() {
        return value.get();
    }

    /** For a connection that is not one of Orca's. */
    @Override
    public void serialize(OutputArchive archive, String tag) throws IOException {
        new GetDataResponse(getData(), getStat()).serialize(archive, tag);
    }
}
