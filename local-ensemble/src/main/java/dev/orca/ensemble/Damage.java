package dev.orca.ensemble;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.Adler32;

/**
 * Spoils one server's files as disks and operators do. It works on ZooKeeper's servers as on Orca's, running or down.
 * Each change is made durable, so a later power cut does not undo it.
 */
public final class Damage {
    private static final int LOG_HEADER_BYTES = 16;
    private static final int RECORD_PREFIX_BYTES = 12;
    private static final int TXN_HEADER_BYTES = 32;
    private static final int ZXID_OFFSET = RECORD_PREFIX_BYTES + 12;
    private static final int SECTOR_BYTES = 512;

    /** The kinds that {@link #inflict} can place at random. */
    public enum Kind {
        FLIP_LOG_BYTE,
        CUT_LOG,
        ZERO_LOG_SECTOR,
        DELETE_LOGS,
        FLIP_SNAPSHOT_BYTE,
        DELETE_SNAPSHOTS,
        LOWER_EPOCH,
        ZERO_EPOCH,
        FLIP_SIDE_FILE_BYTE,
        EMPTY_VOLUME
    }

    /** A log record with a good checksum, and where it lies. */
    public record LogRecord(long zxid, Path file, long offset, int length) {}

    private interface Edit {
        String apply() throws IOException;
    }

    private final Server server;

    public Damage(Server server) {
        this.server = server;
    }

    /** Says what was done, or is empty if the server has no file of that kind. */
    public Optional<String> inflict(Kind kind, Random random) {
        return switch (kind) {
            case FLIP_LOG_BYTE -> pick(records(), random).map(record -> flip(record, random.nextInt(record.length())));
            case CUT_LOG -> pick(records(), random).map(record -> cut(record, random.nextInt(record.length())));
            case ZERO_LOG_SECTOR -> pick(records(), random).map(this::zeroFrom);
            case DELETE_LOGS -> logs().stream().findAny().map(any -> deleteLogs());
            case FLIP_SNAPSHOT_BYTE -> last(snapshots()).flatMap(file -> flipAnywhere(file, random));
            case DELETE_SNAPSHOTS -> snapshots().stream().findAny().map(any -> deleteSnapshots());
            case LOWER_EPOCH ->
                Optional.of(currentEpoch()).filter(Files::exists).map(any -> writeCurrentEpoch("0"));
            case ZERO_EPOCH -> Optional.of(currentEpoch()).filter(Files::exists).map(any -> writeCurrentEpoch("\0\0"));
            case FLIP_SIDE_FILE_BYTE ->
                pick(list(server.dataDir().resolve("orca"), ""), random).flatMap(file -> flipAnywhere(file, random));
            case EMPTY_VOLUME -> Optional.of(emptyVolume());
        };
    }

    /** Oldest first. */
    public List<Path> logs() {
        return byZxid(list(server.dataLogDir().resolve(filesFolder()), "log."));
    }

    /** Oldest first. */
    public List<Path> snapshots() {
        return byZxid(list(server.dataDir().resolve(filesFolder()), "snapshot."));
    }

    /** Each log's records, up to the first that is bad. */
    public List<LogRecord> records() {
        List<LogRecord> records = new ArrayList<>();
        for (Path log : logs()) {
            try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(log)))) {
                readRecords(log, in, records);
            } catch (EOFException | NoSuchFileException e) {
                // The file was cut or purged: the records so far are all that it has.
            } catch (IOException e) {
                throw EnsembleException.cannot("read " + log, e);
            }
        }
        return records;
    }

    private static void readRecords(Path log, DataInputStream in, List<LogRecord> records) throws IOException {
        in.skipNBytes(LOG_HEADER_BYTES);
        long size = Files.size(log);
        for (long offset = LOG_HEADER_BYTES; ; ) {
            long expected = in.readLong();
            int length = in.readInt();
            if (length < TXN_HEADER_BYTES || offset + length > size) {
                return;
            }
            byte[] txn = in.readNBytes(length);
            Adler32 checksum = new Adler32();
            checksum.update(txn);
            if (checksum.getValue() != expected || in.read() != 'B') {
                return;
            }
            long zxid = ByteBuffer.wrap(txn).getLong(ZXID_OFFSET - RECORD_PREFIX_BYTES);
            records.add(new LogRecord(zxid, log, offset, RECORD_PREFIX_BYTES + length + 1));
            offset += RECORD_PREFIX_BYTES + length + 1;
        }
    }

    public LogRecord record(long zxid) {
        return records().stream()
                .filter(record -> record.zxid() == zxid)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(server + " has no record 0x" + Long.toHexString(zxid)));
    }

    /** Flips a bit in one byte of the record. */
    public String flip(LogRecord record, int index) {
        return flip(record.file(), record.offset() + index);
    }

    public String flip(Path file, long offset) {
        return edit(() -> {
            try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
                open.seek(offset);
                int old = open.read();
                open.seek(offset);
                open.write(old ^ 0x10);
            }
            return "flipped byte " + offset + " of " + file.getFileName();
        });
    }

    /** Ends the record's file after so many of its bytes. */
    public String cut(LogRecord record, int keptBytes) {
        return cut(record.file(), record.offset() + keptBytes);
    }

    public String cut(Path file, long length) {
        return edit(() -> {
            try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
                open.setLength(length);
            }
            return "cut " + file.getFileName() + " to " + length + " bytes";
        });
    }

    /** Zeroes a sector's worth from the start of the record, which ZooKeeper takes for the end of the file. */
    public String zeroFrom(LogRecord record) {
        return edit(() -> {
            try (RandomAccessFile open = new RandomAccessFile(record.file().toFile(), "rw")) {
                open.seek(record.offset());
                open.write(new byte[(int) Math.min(SECTOR_BYTES, open.length() - record.offset())]);
            }
            return "zeroed " + record.file().getFileName() + " from byte " + record.offset();
        });
    }

    public String deleteLogs() {
        return delete(logs(), "deleted the logs");
    }

    public String deleteSnapshots() {
        return delete(snapshots(), "deleted the snapshots");
    }

    public String writeCurrentEpoch(String content) {
        return edit(() -> {
            Files.writeString(currentEpoch(), content);
            return "overwrote currentEpoch with " + (content.startsWith("\0") ? "NULs" : content);
        });
    }

    /** Leaves only {@code myid}, as on a replaced volume. */
    public String emptyVolume() {
        List<Path> files = new ArrayList<>();
        for (Path dir : new TreeSet<>(List.of(
                server.dataDir().resolve("version-2"),
                server.dataLogDir().resolve("version-2"),
                server.dataDir().resolve("witness"),
                server.dataLogDir().resolve("witness"),
                server.dataDir().resolve("orca")))) {
            files.addAll(list(dir, ""));
            files.add(dir);
        }
        return delete(files, "emptied the volume");
    }

    private String delete(List<Path> files, String description) {
        return edit(() -> {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
            return description;
        });
    }

    private Optional<String> flipAnywhere(Path file, Random random) {
        long size = file.toFile().length();
        return size == 0 ? Optional.empty() : Optional.of(flip(file, random.nextLong(size)));
    }

    private String edit(Edit edit) {
        try {
            String description = edit.apply();
            server.disk().sync();
            return description + " on " + server;
        } catch (IOException e) {
            throw EnsembleException.cannot("damage the files of " + server, e);
        }
    }

    private Path currentEpoch() {
        return server.dataDir().resolve(filesFolder()).resolve("currentEpoch");
    }

    private String filesFolder() {
        return server.isWitness() ? "witness" : "version-2";
    }

    private static List<Path> list(Path dir, String prefix) {
        try (Stream<Path> files = Files.list(dir)) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw EnsembleException.cannot("list " + dir, e);
        }
    }

    private static List<Path> byZxid(List<Path> files) {
        return files.stream()
                .sorted(Comparator.comparingLong(
                        file -> Long.parseLong(file.getFileName().toString().split("\\.", -1)[1], 16)))
                .toList();
    }

    private static <T> Optional<T> pick(List<T> choices, Random random) {
        return choices.isEmpty() ? Optional.empty() : Optional.of(choices.get(random.nextInt(choices.size())));
    }

    private static <T> Optional<T> last(List<T> items) {
        return items.isEmpty() ? Optional.empty() : Optional.of(items.get(items.size() - 1));
    }
}
