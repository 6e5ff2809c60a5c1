package dev.orca.server.request;

import org.apache.jute.Record;
import org.apache.zookeeper.MultiResponse;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataResponse;
import org.jspecify.annotations.Nullable;

/** What it takes to serialise a reply, known before any of its names is decoded. */
public record ReplyCost(long names, long valueBytes) {
    private static final ReplyCost NONE = new ReplyCost(0, 0);

    // Below these, a hand-off to a worker would cost about as much as it saves.
    private static final int CHEAP_NAMES = 500;
    private static final int CHEAP_VALUE_BYTES = 256 << 10;

    /** A length and one character. */
    private static final int SHORTEST_NAME_BYTES = Integer.BYTES + 1;

    public static ReplyCost of(@Nullable Record body) {
        if (body instanceof GetDataResponse value) {
            return new ReplyCost(0, value.getData() == null ? 0 : value.getData().length);
        } else if (body instanceof GetChildren2Response listing) {
            return new ReplyCost(listing.getChildren().size(), 0);
        } else if (body instanceof GetChildrenResponse listing) {
            return new ReplyCost(listing.getChildren().size(), 0);
        }
        return body instanceof MultiResponse parts ? ofAll(parts) : NONE;
    }

    /** ZooKeeper has already copied a multiRead's values, and no budget would count them while they waited for a worker. */
    private static ReplyCost ofAll(MultiResponse parts) {
        long names = 0;
        for (OpResult part : parts) {
            if (part instanceof OpResult.GetDataResult) {
                return NONE;
            } else if (part instanceof OpResult.GetChildrenResult listing) {
                names += listing.getChildren().size();
            }
        }
        return new ReplyCost(names, 0);
    }

    public boolean dear() {
        return names > CHEAP_NAMES || valueBytes > CHEAP_VALUE_BYTES;
    }

    long leastBytes() {
        return names * SHORTEST_NAME_BYTES + valueBytes;
    }
}
