package dev.orca.server.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.orca.server.storage.snapshot.SnapshotFile;
import dev.orca.server.tree.FrozenTree;
import dev.orca.server.tree.LiveTree;
import dev.orca.tree.Acl;
import dev.orca.tree.Owners;
import dev.orca.tree.Tree;
import dev.orca.tree.Txn;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackupTest {
    private static final long SESSION = 0x100_0000_0000_0001L;
    private static final long ORPHANED = 0x200_0000_0000_0001L;
    private static final long ZXID = 0x3_0000_0005L;

    /** Where the digest's part and the zxid's begin, from the end. A snapshot of older settings ends there. */
    private static final List<Integer> EARLIER_ENDS = List.of(21, 54);

    private static byte[] snapshot() throws IOException {
        LiveTree live = new LiveTree(damage -> {});
        long zxid = ZXID - 5;
        live.apply(++zxid, 1, new Txn.OpenSession(SESSION, 30_000));
        for (long owner : List.of(SESSION, ORPHANED, Owners.ttl(5000), Owners.CONTAINER)) {
            live.apply(++zxid, 1, new Txn.Create("/" + Long.toHexString(owner), new byte[3], Acl.open(), owner, -1));
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SnapshotFile.writeTo(out, new FrozenTree(live, live.version(ZXID)));
        return out.toByteArray();
    }

    private static Backup read(byte[] bytes) throws IOException {
        return Backup.read(new ByteArrayInputStream(bytes), 1 << 16);
    }

    @Test
    void aRestoredTreeKeepsAllButSessionsAndTheirEphemerals() throws IOException {
        Backup backup = read(snapshot());

        assertThat(backup.isExact()).isTrue();
        assertThat(backup.contents()).isEqualTo(new Contents(ZXID, 8, 12, 1, 2, 1));
        Tree restored = backup.restoredAt(backup.zxidToRestore(), null).version();
        assertThat(restored.sessions()).isEmpty();
        assertThat(restored.childNames("/")).containsExactly("8000000000000000", "ff00000000001388", "zookeeper");
        assertThat(restored.zxid() >> 32).isEqualTo(1003);
    }

    @Test
    void aRestoreSkipsEpochsFromTheLaterOfTheBackupAndTheEnsemble() throws IOException {
        Backup backup = read(snapshot());

        assertThat(backup.epochToRestoreOver(1)).isEqualTo(1003);
        assertThat(backup.epochToRestoreOver(7)).isEqualTo(1007);
    }

    @Test
    void everyCutAndEveryFlippedBitIsRefused() throws IOException {
        byte[] sound = snapshot();
        for (int at = 0; at < sound.length; at++) {
            byte[] cut = Arrays.copyOf(sound, at);
            if (EARLIER_ENDS.contains(sound.length - at)) {
                assertThat(read(cut).contents()).isEqualTo(read(sound).contents());
            } else {
                assertThatIOException()
                        .as("cut at %d", at)
                        .isThrownBy(() -> read(cut))
                        .withMessageStartingWith("the backup is");
            }
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                byte[] flipped = sound.clone();
                flipped[at] ^= (byte) (1 << bit);
                assertThatIOException().as("bit %d of %d", bit, at).isThrownBy(() -> read(flipped));
            }
        }
        assertThatIOException()
                .isThrownBy(() -> read(Arrays.copyOf(sound, sound.length + 1)))
                .withMessageContaining("after its end");
    }
}
