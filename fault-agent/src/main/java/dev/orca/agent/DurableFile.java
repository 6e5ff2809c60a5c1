package dev.orca.agent;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The forced contents of one file, kept as a copy. Changes are found by comparing the two, so it does not matter how
 * they were written. The {@link DurableImage}'s lock guards it.
 */
final class DurableFile {
    private static final int PAGE_BYTES = 4096;
    private static final ByteBuffer ZEROS = ByteBuffer.allocate(PAGE_BYTES);

    record Page(int offset, ByteBuffer bytes) {}

    /** What one force covers. */
    record Change(int length, List<Page> pages) {}

    private final Path live;
    private final Path copy;
    private ByteBuffer liveView = ByteBuffer.allocate(0);
    private ByteBuffer copyView = ByteBuffer.allocate(0);
    private long copyLength;

    DurableFile(Path live, Path copy) {
        this.live = live;
        this.copy = copy;
        this.copyLength = copy.toFile().length();
    }

    Change unforced() throws IOException {
        liveView = view(live, Files.size(live), liveView);
        copyView = view(copy, copyLength, copyView);
        int length = liveView.capacity();
        int shared = Math.min(length, copyView.capacity());
        List<Page> pages = new ArrayList<>();
        int offset = 0;
        while (offset < shared) {
            int same = liveView.slice(offset, shared - offset).mismatch(copyView.slice(offset, shared - offset));
            offset = same < 0 ? shared : addPage(pages, offset + same, shared);
        }
        while (offset < length) {
            int bytes = Math.min(PAGE_BYTES, length - offset);
            boolean hole = liveView.slice(offset, bytes).equals(ZEROS.slice(0, bytes));
            offset = hole ? offset + bytes : addPage(pages, offset, length);
        }
        return new Change(length, pages);
    }

    private int addPage(List<Page> pages, int offset, int limit) {
        byte[] bytes = new byte[Math.min(PAGE_BYTES, limit - offset)];
        liveView.get(offset, bytes);
        pages.add(new Page(offset, ByteBuffer.wrap(bytes)));
        return offset + bytes.length;
    }

    @SuppressWarnings("ByteBufferBackingArray")
    void apply(Change change) throws IOException {
        if (change.pages().isEmpty() && change.length() == copyLength) {
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(copy.toFile(), "rw")) {
            for (Page page : change.pages()) {
                file.seek(page.offset());
                file.write(page.bytes().array());
            }
            if (change.length() != copyLength) {
                file.setLength(change.length());
            }
        }
        copyLength = change.length();
    }

    /** The journal holds a file's length, but lets it grow only within the blocks that the file has on disk. */
    void commitLength(long liveLength) throws IOException {
        long allocated = (copyLength + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
        apply(new Change((int) Math.min(liveLength, allocated), List.of()));
    }

    private static ByteBuffer view(Path path, long length, ByteBuffer current) throws IOException {
        if (length == current.capacity()) {
            return current;
        }
        if (length > Integer.MAX_VALUE) {
            throw new IOException("the simulated power cut handles files of up to 2 GB");
        }
        boolean interrupted = Thread.interrupted();
        try (FileChannel channel = FileChannel.open(path)) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, length);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
