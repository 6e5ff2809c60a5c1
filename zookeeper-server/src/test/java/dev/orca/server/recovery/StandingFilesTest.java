package dev.orca.server.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.saucr.Standing;
import dev.orca.saucr.Standing.Found;
import dev.orca.saucr.Standing.Note;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.junit.jupiter.api.Assumptions;

/** The marker and the run note: only whole ones from the same run make a server intact. */
class StandingFilesTest {
    private static final long RUN = 77;
    private static final long EPOCH_START = 3L << 32;
    private static final long VOUCHED = EPOCH_START + 100;

    private Path folder;
    private Path sideDir;
    private MarkerFile marker;

    @BeforeProperty
    void createFolder() throws IOException {
        folder = Files.createTempDirectory("orca-standing");
        sideDir = Files.createDirectory(folder.resolve("orca"));
        marker = new MarkerFile(sideDir);
        marker.write(RUN);
    }

    @AfterProperty
    void deleteFolder() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    @Property(seed = "1", tries = 12)
    void aMarkerIsReadBackAsItWasWritten(@ForAll long runId) throws IOException {
        marker.write(runId);

        assertThat(MarkerFile.inspect(folder)).isEqualTo(runId == 0 ? new Found.Clear() : new Found.Set(runId));
    }

    @Property(seed = "2", tries = 40)
    void aNoteIsReadBackAsItWasWritten(
            @ForAll long runId,
            @ForAll @IntRange(min = 1) int epoch,
            @ForAll @LongRange(max = 0xffff_ffffL) long counter) {
        long epochStart = (long) epoch << 32;
        writeNote(runId, epochStart, epochStart + counter);

        assertThat(note().read()).isEqualTo(new Note(runId, epochStart + counter));
    }

    @Example
    void aKilledServerIsIntactOnlyWithItsOwnNoteAndALogThatReachesIt() throws IOException {
        assertThat(standing(VOUCHED)).isEqualTo(Standing.RECOVERING);

        writeNote(RUN, EPOCH_START, VOUCHED);
        assertThat(standing(VOUCHED)).isEqualTo(Standing.INTACT);
        assertThat(standing(VOUCHED - 1)).isEqualTo(Standing.RECOVERING);

        marker.write(RUN + 2);
        assertThat(standing(VOUCHED)).isEqualTo(Standing.RECOVERING);
    }

    @Property(seed = "3", tries = 8)
    void noTornOrGarbledMarkerMakesAServerIntact(@ForAll byte noise) throws IOException {
        writeNote(RUN, EPOCH_START, VOUCHED);
        marker.write(0);
        byte[] clear = Files.readAllBytes(marker.path());
        marker.write(RUN);
        byte[] set = Files.readAllBytes(marker.path());

        List<byte[]> broken = new ArrayList<>(spoiled(set, noise));
        broken.addAll(spoiled(clear, noise));
        broken.addAll(mixtures(set, clear));
        broken.addAll(mixtures(clear, set));
        for (byte[] bytes : broken) {
            overwrite(marker.path(), bytes);
            assertThat(marker.read()).isEqualTo(new Found.Unreadable());
            assertThat(standing(VOUCHED)).isEqualTo(Standing.RECOVERING);
        }
    }

    @Property(seed = "4", tries = 8)
    void noTornOrGarbledNoteMakesAServerIntact(@ForAll byte noise) throws IOException {
        writeNote(RUN - 2, EPOCH_START, EPOCH_START + 5);
        byte[] earlier = Files.readAllBytes(noteFile());
        writeNote(RUN, EPOCH_START, VOUCHED);
        byte[] whole = Files.readAllBytes(noteFile());

        List<byte[]> broken = new ArrayList<>(spoiled(whole, noise));
        broken.addAll(mixtures(whole, earlier));
        for (byte[] bytes : broken) {
            overwrite(noteFile(), bytes);
            assertThat(standing(Long.MAX_VALUE)).isEqualTo(Standing.RECOVERING);
        }
    }

    @Property(seed = "5", tries = 60)
    void garbageIsNeitherAMarkerNorANote(@ForAll @Size(max = 64) byte[] garbage) throws IOException {
        writeNote(RUN, EPOCH_START, VOUCHED);
        overwrite(noteFile(), garbage);
        overwrite(marker.path(), garbage);

        assertThat(marker.read()).isEqualTo(new Found.Unreadable());
        assertThat(note().read()).isEqualTo(Note.NONE);
    }

    @Example
    void aFileLargerThanAnyArrayIsRefusedUnread() throws IOException {
        writeNote(RUN, EPOCH_START, VOUCHED);
        for (Path file : List.of(marker.path(), noteFile())) {
            try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
                sparse.setLength(3L << 30);
            }
        }

        assertThat(marker.read()).isEqualTo(new Found.Unreadable());
        assertThat(note().read()).isEqualTo(Note.NONE);
    }

    @Example
    void aMissingMarkerIsClearOnlyInZooKeepersOwnFolder() throws IOException {
        Files.delete(marker.path());
        assertThat(MarkerFile.inspect(folder)).isEqualTo(new Found.Unreadable());

        Files.delete(sideDir);
        assertThat(MarkerFile.inspect(folder)).isEqualTo(new Found.Clear());
    }

    private Standing standing(long lastLogged) {
        return Standing.atStart(marker.read(), note().read(), lastLogged);
    }

    private RunNote note() {
        return new RunNote(folder.resolve("run"), marker);
    }

    private void writeNote(long runId, long epochStart, long zxid) {
        Assumptions.assumeTrue(System.getProperty("os.name").equals("Linux"), "a note needs the kernel's boot id");
        RunNote note = note();
        note.begin(runId, epochStart);
        note.note(zxid);
    }

    private Path noteFile() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("run"))) {
            return files.findFirst().orElseThrow();
        }
    }

    /** As a new file: cutting the old one to nothing makes some file systems flush. */
    private static void overwrite(Path file, byte[] bytes) throws IOException {
        Files.delete(file);
        Files.write(file, bytes, StandardOpenOption.CREATE_NEW);
    }

    /** Each prefix, each change of one byte, and one byte too many. */
    private static List<byte[]> spoiled(byte[] whole, byte noise) {
        Assume.that(noise != 0);
        List<byte[]> result = new ArrayList<>();
        for (int at = 0; at < whole.length; at++) {
            byte[] garbled = whole.clone();
            garbled[at] = (byte) (garbled[at] ^ noise);
            result.add(garbled);
            result.add(Arrays.copyOf(whole, at));
        }
        result.add(Arrays.copyOf(whole, whole.length + 1));
        return result;
    }

    /** Each state in which an overwrite can break off. */
    private static List<byte[]> mixtures(byte[] next, byte[] previous) {
        List<byte[]> result = new ArrayList<>();
        for (int written = 1; written < next.length; written++) {
            byte[] torn = previous.clone();
            System.arraycopy(next, 0, torn, 0, written);
            if (!Arrays.equals(torn, next) && !Arrays.equals(torn, previous)) {
                result.add(torn);
            }
        }
        return result;
    }
}
