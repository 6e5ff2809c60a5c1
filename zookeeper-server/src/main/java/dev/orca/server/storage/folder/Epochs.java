package dev.orca.server.storage.folder;

import dev.orca.core.Zxids;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.quorum.QuorumPeer;

/** A server's two epochs, which ZooKeeper keeps as bare numbers in two files and Orca copies with a checksum. */
public record Epochs(long current, long accepted) {
    public static final String FILE_NAME = "epochs";

    private static final int VERSION = 1;
    private static final int MAX_FILE_BYTES = 64;
    private static final long MISSING = -1;
    private static final long GARBLED = -2;

    /**
     * What the files and the copy say together.
     *
     * @param known false if the epochs are lost; they are then a lower bound
     * @param movedOn true if ZooKeeper has entered a new epoch since the copy was made
     * @param flaws what is wrong with the files
     */
    public record Verdict(Epochs epochs, boolean known, boolean movedOn, List<String> flaws) {}

    public static boolean filesExist(DataFolder folder) {
        return Files.exists(currentFile(folder)) || Files.exists(acceptedFile(folder));
    }

    public static Verdict judge(DataFolder folder) throws IOException {
        long current = readNumber(currentFile(folder));
        long accepted = readNumber(acceptedFile(folder));
        List<String> flaws = new ArrayList<>();
        Optional<Epochs> copy = Optional.empty();
        try {
            copy = readCopy(folder);
        } catch (SideFile.DamagedException e) {
            flaws.add(String.valueOf(e.getMessage()));
        }
        if (copy.isEmpty()) {
            return judgeWithoutCopy(folder, current, accepted, flaws);
        }
        // The files are written before the copy, and ZooKeeper knows no copy, so they may be ahead but never behind.
        Epochs kept = copy.get();
        long trueAccepted = Math.max(accepted, kept.accepted());
        // A witness acknowledges no epoch before the copy has it, so it need not risk believing a flipped digit.
        boolean believed = !folder.witness() && current > kept.current() && current <= trueAccepted;
        long trueCurrent = believed ? current : kept.current();
        if (current != trueCurrent) {
            flaws.add(currentFile(folder) + " should hold " + trueCurrent + " and " + describe(current));
        }
        if (accepted != trueAccepted) {
            flaws.add(acceptedFile(folder) + " should hold " + trueAccepted + " and " + describe(accepted));
        }
        return new Verdict(new Epochs(trueCurrent, trueAccepted), true, trueCurrent > kept.current(), flaws);
    }

    /**
     * True if ZooKeeper has entered an epoch that Orca never promised. Moving on to a promised one proves nothing: a
     * crash between the file and its copy looks the same.
     */
    public static boolean zooKeeperRan(DataFolder folder) throws IOException {
        Verdict found = judge(folder);
        return found.movedOn()
                && found.epochs().current() > readCopy(folder).orElseThrow().accepted();
    }

    /** Missing files are normal here: a first start, or a backup of logs and snapshots that was put back. */
    private static Verdict judgeWithoutCopy(DataFolder folder, long current, long accepted, List<String> flaws) {
        boolean known = current != GARBLED && accepted != GARBLED && (accepted == MISSING || current <= accepted);
        if (!known) {
            flaws.add(currentFile(folder) + " " + describe(current) + ", acceptedEpoch " + describe(accepted)
                    + ", and there is no good copy");
        }
        long lowCurrent = known ? Math.max(current, 0) : 0;
        return new Verdict(new Epochs(lowCurrent, Math.max(accepted, lowCurrent)), known, false, flaws);
    }

    private static String describe(long reading) {
        return reading == MISSING ? "is missing" : reading == GARBLED ? "holds no number" : "holds " + reading;
    }

    /** A log that reaches into an epoch holds all that its leader inherited, so the server may claim that epoch. */
    public Epochs reaching(long zxid) {
        long raised = Math.max(current, Zxids.epoch(zxid));
        return new Epochs(raised, Math.max(accepted, raised));
    }

    /** A running server knows its epochs, so unlike a start it need not believe a file that is ahead. */
    public List<String> flawsOfFiles(DataFolder folder) throws IOException {
        Verdict found = judge(folder);
        return !found.flaws().isEmpty() || found.epochs().equals(this)
                ? found.flaws()
                : List.of(acceptedFile(folder) + " should hold " + accepted + " and holds "
                        + found.epochs().accepted());
    }

    /** Makes the files and the copy say this, durably. */
    public void store(DataFolder folder) throws IOException {
        storeNumber(acceptedFile(folder), accepted);
        storeNumber(currentFile(folder), current);
        if (!isCopied(folder)) {
            byte[] payload = ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(current)
                    .putLong(accepted)
                    .array();
            SideFile.write(folder.sideDir().resolve(FILE_NAME), VERSION, payload);
        }
    }

    private boolean isCopied(DataFolder folder) throws IOException {
        try {
            return readCopy(folder).equals(Optional.of(this));
        } catch (SideFile.DamagedException e) {
            return false;
        }
    }

    public static Optional<Epochs> readCopy(DataFolder folder) throws IOException {
        Path path = folder.sideDir().resolve(FILE_NAME);
        Optional<ByteBuffer> payload = SideFile.read(path, VERSION).map(ByteBuffer::wrap);
        if (payload.isPresent() && payload.get().remaining() != 2 * Long.BYTES) {
            throw new SideFile.DamagedException(path, "does not hold two epochs");
        }
        return payload.map(bytes -> new Epochs(bytes.getLong(), bytes.getLong()));
    }

    private static void storeNumber(Path file, long epoch) throws IOException {
        if (readNumber(file) != epoch) {
            SteadyFile.replace(file, Long.toString(epoch).getBytes(StandardCharsets.US_ASCII));
        }
    }

    private static long readNumber(Path file) throws IOException {
        try {
            String text = new String(SteadyFile.head(file, MAX_FILE_BYTES), StandardCharsets.US_ASCII);
            int epoch = Integer.parseInt(text.lines().findFirst().orElse(""));
            return epoch < 0 ? GARBLED : epoch;
        } catch (NoSuchFileException e) {
            return MISSING;
        } catch (NumberFormatException e) {
            return GARBLED;
        }
    }

    private static Path currentFile(DataFolder folder) {
        return folder.snapDir().resolve(QuorumPeer.CURRENT_EPOCH_FILENAME);
    }

    private static Path acceptedFile(DataFolder folder) {
        return folder.snapDir().resolve(QuorumPeer.ACCEPTED_EPOCH_FILENAME);
    }
}
