package dev.orca.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An ext4 image on a loop device, which the kernel can shut down without flushing its journal or its page cache. */
final class Ext4Volume implements Volume, AutoCloseable {
    private static final long SIZE_BYTES = 1L << 30;

    /**
     * EXT4_IOC_SHUTDOWN with EXT4_GOING_FLAGS_NOLOGFLUSH. Java 17 cannot make an ioctl. On a folder that is no longer a
     * mount point it would shut down the machine's own file system, so the devices are compared first.
     */
    private static final String SHUT_DOWN = "open(my $d, '<', $ARGV[0]) or die \"$!\\n\"; my $flags = pack('L', 2);"
            + " my ($own) = stat $d; my ($outer) = stat \"$ARGV[0]/..\";"
            + " defined $outer && $own != $outer or die \"$ARGV[0] is not mounted\\n\";"
            + " ioctl($d, 0x8004587d, $flags) or die \"$!\\n\";";

    private final Path image;
    private final Path mountPoint;

    Ext4Volume(ServerFiles files, Guardian guardian) throws IOException {
        image = files.folder().resolve("disk.ext4");
        mountPoint = files.disk();
        if (!Files.exists(image)) {
            try (RandomAccessFile file = new RandomAccessFile(image.toFile(), "rw")) {
                file.setLength(SIZE_BYTES);
            }
            run("mkfs.ext4", "-q", "-F", "-N", "4096", "-E", "lazy_journal_init=1,nodiscard", image.toString());
        }
        guardian.unmountAtExit(mountPoint);
        mount();
    }

    static boolean isAvailable() {
        if (!Files.isWritable(Path.of("/dev/loop-control"))) {
            return false;
        }
        try {
            run("/bin/sh", "-c", "[ \"$(id -u)\" = 0 ] && command -v mkfs.ext4 && command -v perl");
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** The long commit interval keeps the journal from saving by luck what no fsync covered. */
    private void mount() throws IOException {
        run("mount", "-t", "ext4", "-o", "loop,commit=600,noinit_itable", image.toString(), mountPoint.toString());
    }

    @Override
    public void syncAll(@Nullable Process server) throws IOException {
        run("sync", "--file-system", mountPoint.toString());
    }

    @Override
    public void discardUnsynced() throws IOException {
        run("perl", "-e", SHUT_DOWN, mountPoint.toString());
        run("umount", mountPoint.toString());
        mount();
    }

    @Override
    public void close() throws IOException {
        run("umount", "--lazy", mountPoint.toString());
    }

    private static void run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Waiting.forExit(process);
        if (process.exitValue() != 0) {
            throw new IOException(command[0] + " failed: " + output.strip().replace('\n', ' '));
        }
    }
}
