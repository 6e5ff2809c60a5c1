package dev.orca.server.tree;

import java.lang.ref.WeakReference;
import java.util.zip.CRC32C;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.ResponseCache;
import org.jspecify.annotations.Nullable;

/**
 * ZooKeeper's cache of serialised replies, with a checksum on each. A cached reply is a second copy of a value, and can
 * change in memory as the first can. One that has is made again from the tree.
 *
 * <p>A path's hash chooses a pair of slots, of which the first was used last. Keeping one order of all entries would cost
 * more than serialising a small reply. Replies do not change, so threads that race can only lose one.
 *
 * <p>No budget counts the cache, so a long listing stays only until the collector finds that no connection holds it.
 */
public final class VerifiedReplies extends ResponseCache {
    private static final int KEPT_BYTES = 256 << 10;

    @SuppressWarnings("ArrayRecordComponent")
    private record Reply(
            int pathHash,
            String path,
            Stat stat,
            byte @Nullable [] kept,
            @Nullable WeakReference<byte[]> lent,
            long checksum) {
        static Reply of(String path, Stat stat, byte[] body) {
            boolean keep = body.length <= KEPT_BYTES;
            return new Reply(
                    path.hashCode(),
                    path,
                    stat,
                    keep ? body : null,
                    keep ? null : new WeakReference<>(body),
                    checksumOf(body));
        }

        byte @Nullable [] verifiedBody() {
            byte[] body = lent == null ? kept : lent.get();
            return body != null && checksum == checksumOf(body) ? body : null;
        }

        boolean isOf(String other) {
            return pathHash == other.hashCode() && path.equals(other);
        }
    }

    private final @Nullable Reply[] slots;

    public VerifiedReplies(int size, String requestType) {
        super(size, requestType);
        slots = new Reply[Math.max(0, size + size % 2)];
    }

    @Override
    public void put(String path, byte[] body, Stat stat) {
        if (slots.length > 0) {
            putFirst(pairOf(path), Reply.of(path, stat, body));
        }
    }

    @Override
    public byte @Nullable [] get(String path, Stat stat) {
        if (slots.length == 0) {
            return null;
        }
        int first = pairOf(path);
        for (int at = first; at <= first + 1; at++) {
            Reply reply = slots[at];
            if (reply != null && reply.isOf(path)) {
                if (at != first) {
                    putFirst(first, reply);
                }
                return reply.stat().equals(stat) ? reply.verifiedBody() : null;
            }
        }
        return null;
    }

    private void putFirst(int first, Reply reply) {
        Reply displaced = slots[first];
        if (displaced != null && !displaced.isOf(reply.path())) {
            slots[first + 1] = displaced;
        }
        slots[first] = reply;
    }

    private int pairOf(String path) {
        return 2 * Math.floorMod(path.hashCode(), slots.length / 2);
    }

    private static long checksumOf(byte[] body) {
        CRC32C crc = new CRC32C();
        crc.update(body);
        return crc.getValue();
    }
}
