package dev.orca.cad;

/**
 * How far one server's log has come. Each zxid covers all before it.
 *
 * @param received known to the server's read gate, and handed to its kernel
 * @param vouched on disk, or in memory under a marker that would own up to its loss
 * @param persisted on disk
 */
public record Progress(long received, long vouched, long persisted) {
    public static final Progress NONE = onDisk(0);

    public Progress {
        if (persisted > vouched || vouched > received) {
            throw new IllegalArgumentException("progress out of order: received %x, vouched %x, persisted %x"
                    .formatted(received, vouched, persisted));
        }
    }

    public static Progress onDisk(long zxid) {
        return new Progress(zxid, zxid, zxid);
    }
}
