package dev.orca.server.backup;

import dev.orca.core.Zxids;
import dev.orca.tree.Owners;
import dev.orca.tree.SnapshotReader;
import dev.orca.tree.Tree;
import dev.orca.tree.TreeSettings;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.Adler32;
import java.util.zip.CheckedInputStream;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.persistence.FileSnap;

/**
 * Reads a snapshot to its very end. ZooKeeper's own reader expects the parts that this JVM's settings would write, and a
 * backup may come from anywhere.
 */
final class BackupReader {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int SEAL_BYTES = Long.BYTES + Integer.BYTES + 1;
    private static final int DIGEST_BYTES = 2 * Long.BYTES + Integer.BYTES;
    private static final int ZXID_PART_BYTES = Long.BYTES + SEAL_BYTES;
    private static final int DIGEST_PART_BYTES = DIGEST_BYTES + SEAL_BYTES;
    private static final TreeSettings SETTINGS = new TreeSettings(Owners.PLAIN, Charset.defaultCharset());

    private final InputStream source;
    private final CheckedInputStream checked;
    private final DataInputStream in;

    BackupReader(InputStream bytes) {
        source = new BufferedInputStream(bytes, BUFFER_BYTES);
        checked = new CheckedInputStream(source, new Adler32());
        in = new DataInputStream(checked);
    }

    Backup read(int maxFieldBytes) throws IOException {
        try {
            if (in.readInt() != FileSnap.SNAP_MAGIC) {
                throw new BadBackupException("is no ZooKeeper snapshot: it does not begin as one");
            }
            in.skipNBytes(Integer.BYTES + Long.BYTES);
            SnapshotReader.Loaded loaded = SnapshotReader.read(readSessions(), in, SETTINGS, maxFieldBytes);
            checkSeal();
            return readEnding(loaded);
        } catch (EOFException e) {
            throw new BadBackupException("is cut short");
        } catch (SnapshotReader.TooLongException e) {
            throw new BadBackupException("is damaged, or needs a higher jute.maxbuffer: " + e.getMessage());
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new BadBackupException("is damaged: " + e.getMessage());
        }
    }

    private Map<Long, Integer> readSessions() throws IOException {
        Map<Long, Integer> sessions = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            sessions.put(in.readLong(), in.readInt());
        }
        return sessions;
    }

    /** The digest and the last zxid are both optional, and only the length tells which are there. */
    private Backup readEnding(SnapshotReader.Loaded loaded) throws IOException {
        int most = DIGEST_PART_BYTES + ZXID_PART_BYTES;
        source.mark(most + 1);
        int left = source.readNBytes(most + 1).length;
        source.reset();
        if (left > most) {
            throw new BadBackupException("has bytes after its end");
        }
        Tree tree = loaded.writer().publish();
        long zxid = newestZxidIn(tree);
        boolean exact = loaded.withoutAcl().isEmpty();
        if (left > ZXID_PART_BYTES) {
            long digestZxid = in.readLong();
            boolean comparable = in.readInt() == OrcaTree.DIGEST_VERSION && digestZxid != 0;
            long digest = in.readLong();
            checkSeal();
            // The digest of any other path depends on the charset of the JVM that wrote it.
            exact &= !comparable || digest == tree.zooKeeperDigest() || !tree.hasOnlyAsciiPaths();
            zxid = Math.max(zxid, digestZxid);
            left -= DIGEST_PART_BYTES;
        }
        if (left > 0) {
            zxid = Math.max(zxid, in.readLong());
            checkSeal();
        }
        if (Zxids.epoch(zxid) > Backup.MAX_EPOCH) {
            throw new BadBackupException("has the zxid " + Zxids.hex(zxid) + ", which leaves no room for later ones");
        }
        loaded.writer().setZxid(zxid);
        return new Backup(loaded.writer(), exact);
    }

    private static long newestZxidIn(Tree tree) {
        long[] newest = {0};
        tree.visit("/", (path, depth, node) -> {
            newest[0] = Math.max(
                    newest[0],
                    Math.max(node.storedStat().mzxid(), node.storedStat().pzxid()));
            return true;
        });
        return newest[0];
    }

    private void checkSeal() throws IOException {
        long expected = checked.getChecksum().getValue();
        if (in.readLong() != expected || in.readInt() != 1 || in.readByte() != '/') {
            throw new BadBackupException("is damaged: it fails its checksum");
        }
    }
}
