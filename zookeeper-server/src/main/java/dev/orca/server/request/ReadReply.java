package dev.orca.server.request;

import dev.orca.server.link.Records;
import dev.orca.server.tree.Listing;
import dev.orca.server.tree.StatWithValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.MultiResponse;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.OpResult.ErrorResult;
import org.apache.zookeeper.OpResult.GetChildrenResult;
import org.apache.zookeeper.OpResult.GetDataResult;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ErrorResponse;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.MultiHeader;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.server.ResponseCache;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;

/**
 * The reply to a multiRead, or with a large value or a long listing. Its values and names are still in tree nodes that
 * no later write changes, so any thread can make it, once.
 */
public final class ReadReply implements UnmadeReply {
    /** The objects for one part of a multiRead, with a value that is too small for an array of its own. */
    private static final int PART_BYTES = 600;

    /** Sets a key apart from those of ZooKeeper's entries in the cache, which end in a stat. */
    private static final String NAMES_ALONE = "names:";

    private static final MultiHeader END_OF_PARTS = new MultiHeader(-1, true, -1);

    private final byte[] header;
    private final Record response;
    private final ZooKeeperServer server;

    private ReadReply(ReplyHeader header, Record response, ZooKeeperServer server) {
        this.header = Records.serialise(header);
        this.response = response;
        this.server = server;
    }

    /** Returns false for any other reply, which ZooKeeper's own code can then serialise. */
    public static boolean send(Connection to, ZooKeeperServer server, ReplyHeader header, @Nullable Record response) {
        ReplyCost cost = null;
        if (response instanceof LaterValue later) {
            cost = later.cost();
        } else if (response instanceof GetDataResponse data && data.getStat() instanceof StatWithValue stat) {
            if (ReplyBody.shares(stat.getDataLength())) {
                cost = ReplyCost.ofValue(stat.getDataLength());
            } else if (stat.hasValue()) {
                data.setData(stat.takeValue());
            }
        } else if (response instanceof GetChildren2Response listing) {
            cost = costIfDear(listing.getChildren());
        } else if (response instanceof GetChildrenResponse listing) {
            cost = costIfDear(listing.getChildren());
        } else if (response instanceof MultiResponse parts) {
            cost = costIfRead(parts);
        }
        if (response == null || cost == null) {
            return false;
        }
        ReadReply reply = new ReadReply(header, response, server);
        if (cost.dear()) {
            to.sendDear(reply.header, cost, reply);
        } else {
            to.send(reply.make());
        }
        return true;
    }

    private static @Nullable ReplyCost costIfDear(List<String> names) {
        ReplyCost cost = ReplyCost.ofNames(names);
        return cost.dear() ? cost : null;
    }

    private static @Nullable ReplyCost costIfRead(MultiResponse parts) {
        ReplyCost cost = ReplyCost.NONE;
        boolean read = false;
        for (OpResult part : parts) {
            if (part instanceof GetDataResult data) {
                cost = cost.plusPart(ReplyCost.ofValue(data.getStat().getDataLength()));
            } else if (part instanceof GetChildrenResult listing) {
                cost = cost.plusPart(ReplyCost.ofNames(listing.getChildren()));
            } else if (part instanceof ErrorResult) {
                cost = cost.plusPart(ReplyCost.NONE);
                continue;
            } else {
                return null;
            }
            read = true;
        }
        return read ? cost : null;
    }

    @Override
    public List<byte[]> heldArrays() {
        List<byte[]> arrays = new ArrayList<>();
        if (response instanceof GetDataResponse data) {
            addHeldArray(data.getStat(), arrays);
        } else if (response instanceof MultiResponse parts) {
            for (OpResult part : parts) {
                if (part instanceof GetDataResult data) {
                    addHeldArray(data.getStat(), arrays);
                }
            }
        }
        return arrays;
    }

    private static void addHeldArray(Stat stat, List<byte[]> arrays) {
        byte[] array = stat instanceof StatWithValue carrier ? carrier.heldArray() : null;
        if (array != null) {
            arrays.add(array);
        }
    }

    @Override
    public int otherHeldBytes() {
        return response instanceof MultiResponse parts ? Math.multiplyExact(parts.size(), PART_BYTES) : 0;
    }

    @Override
    public ByteBuffer[] make() {
        ReplyBody body = new ReplyBody();
        try {
            addResponse(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ByteBuffer[] message = body.behind(header);
        int length = message[0].getInt(0);
        server.serverStats().updateClientResponseSize(length);
        ServerMetrics.getMetrics().RESPONSE_BYTES.add(length);
        return message;
    }

    private void addResponse(ReplyBody body) throws IOException {
        if (response instanceof GetDataResponse data) {
            addData(data.getData(), data.getStat(), body);
        } else if (response instanceof GetChildren2Response listing) {
            addNames(listing.getChildren(), body);
            body.addRecord(listing.getStat());
        } else if (response instanceof GetChildrenResponse listing) {
            addNames(listing.getChildren(), body);
        } else {
            addParts((MultiResponse) response, body);
        }
    }

    private void addParts(MultiResponse parts, ReplyBody body) throws IOException {
        for (OpResult part : parts) {
            if (part instanceof GetDataResult data) {
                body.addRecord(new MultiHeader(OpCode.getData, false, 0));
                addData(data.getData(), data.getStat(), body);
            } else if (part instanceof GetChildrenResult listing) {
                body.addRecord(new MultiHeader(OpCode.getChildren, false, 0));
                addNames(listing.getChildren(), body);
            } else {
                int error = ((ErrorResult) part).getErr();
                body.addRecord(new MultiHeader(OpCode.error, false, error));
                body.addRecord(new ErrorResponse(error));
            }
        }
        body.addRecord(END_OF_PARTS);
    }

    private static void addData(byte @Nullable [] given, Stat stat, ReplyBody body) throws IOException {
        body.addValue(stat instanceof StatWithValue carrier && carrier.hasValue() ? carrier.takeValue() : given);
        body.addRecord(stat);
    }

    private void addNames(List<String> names, ReplyBody body) throws IOException {
        if (names instanceof Listing listing && ReplyCost.ofNames(listing).dear()) {
            body.addBytes(sharedBytesOf(listing));
        } else {
            body.addNames(names);
        }
    }

    private byte[] sharedBytesOf(Listing listing) throws IOException {
        ResponseCache cache = server.getGetChildrenResponseCache();
        if (cache == null) {
            return ReplyBody.serialise(listing);
        }
        String key = NAMES_ALONE + listing.path();
        Stat stat = listing.stat();
        byte[] bytes = cache.get(key, stat);
        if (bytes == null) {
            bytes = ReplyBody.serialise(listing);
            cache.put(key, bytes, stat);
            ServerMetrics.getMetrics()
                    .RESPONSE_PACKET_GET_CHILDREN_CACHE_MISSING
                    .add(1);
        } else {
            ServerMetrics.getMetrics().RESPONSE_PACKET_GET_CHILDREN_CACHE_HITS.add(1);
        }
        return bytes;
    }
}
