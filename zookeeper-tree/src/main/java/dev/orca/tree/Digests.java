package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Each znode's terms in the two digests. A digest is the sum of its terms, so a change costs only its own. */
final class Digests {
    private static final int STAT_BYTES = 60;
    private static final StoredStat ZEROS = StoredStat.created(0, 0, 0);

    private final Charset charset;
    private final CRC32 crc = new CRC32();
    private final ByteBuffer statBytes = ByteBuffer.allocate(STAT_BYTES);
    private final int crcOfZeros;

    Digests(Charset charset) {
        this.charset = charset;
        crc.update(statBytes.array());
        crcOfZeros = (int) crc.getValue();
    }

    /** ZooKeeper sums a CRC-32 of the path, the value and the stat, for all but the znodes below its own. */
    int zooKeeperTerm(NodePath path, byte @Nullable [] value, StoredStat stat) {
        if (path.isBelow(SystemPaths.ZOOKEEPER)) {
            return 0;
        }
        crc.reset();
        if (charset.equals(UTF_8) || path.chars() == path.length()) {
            crc.update(path.bytes(), 0, path.length());
        } else {
            crc.update(path.toString().getBytes(charset));
        }
        if (value != null) {
            crc.update(value);
        }
        return finish(stat, ZEROS);
    }

    /** A CRC is linear and the stat comes last, so a new child does not cost a pass over its parent's value. */
    int zooKeeperTermAfter(NodePath path, Header old, StoredStat stat) {
        if (path.isBelow(SystemPaths.ZOOKEEPER)) {
            return 0;
        }
        crc.reset();
        return old.zooKeeperCrc() ^ finish(old.stat(), stat) ^ crcOfZeros;
    }

    /** Feeds in the bits in which the two differ. */
    private int finish(StoredStat a, StoredStat b) {
        statBytes
                .clear()
                .putLong(a.czxid() ^ b.czxid())
                .putLong(a.mzxid() ^ b.mzxid())
                .putLong(a.pzxid() ^ b.pzxid())
                .putLong(a.ctime() ^ b.ctime())
                .putLong(a.mtime() ^ b.mtime())
                .putInt(a.version() ^ b.version())
                .putInt(a.cversion() ^ b.cversion())
                .putInt(a.aversion() ^ b.aversion())
                .putLong(a.owner() ^ b.owner());
        crc.update(statBytes.array());
        return (int) crc.getValue();
    }

    /** Servers compare the sum of these, so the formula is part of the protocol. */
    static long orcaTerm(NodePath path, Header header, AclTable acls) {
        long term = mix(path.length(), Cell.crc(path.bytes(), 0, path.length()));
        term = mix(term, pair(header.childCount(), acls.get(header.aclId()).fingerprint()));
        // Each server writes the configuration at its own time, and recounts quotas whenever it loads a snapshot.
        if (path.isSame(SystemPaths.CONFIG)) {
            return term;
        }
        if (!SystemPaths.isQuotaUsage(path)) {
            term = mix(term, pair(header.valueLength(), header.valueCrc()));
        }
        StoredStat stat = header.stat();
        term = mix(mix(mix(term, stat.czxid()), stat.mzxid()), stat.pzxid());
        term = mix(mix(mix(term, stat.ctime()), stat.mtime()), stat.owner());
        return mix(mix(term, pair(stat.version(), stat.cversion())), stat.aversion());
    }

    private static long pair(int high, int low) {
        return ((long) high << Integer.SIZE) | Integer.toUnsignedLong(low);
    }

    private static long mix(long state, long input) {
        long mixed = (state * 0x9e3779b97f4a7c15L + input) * 0xbf58476d1ce4e5b9L;
        return mixed ^ (mixed >>> 29);
    }
}
