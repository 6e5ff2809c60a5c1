package dev.orca.server.storage.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files that let an empty server vote. Joining an epoch removes them. */
public final class Founding {
    public static final String FILE_NAME = "founding";

    private static final String INITIALIZE_FILE = "initialize";
    private static final int VERSION = 1;

    private final Path file;
    private final List<Path> initializeFiles;

    public Founding(DataFolder folder) {
        this.file = folder.sideDir().resolve(FILE_NAME);
        this.initializeFiles = List.of(
                folder.dataDir().resolve(INITIALIZE_FILE), folder.dataLogDir().resolve(INITIALIZE_FILE));
    }

    /** True if ZooKeeper's {@code initialize} file says that this server may vote without data. */
    public boolean toldToInitialize() {
        return initializeFiles.stream().anyMatch(Files::exists);
    }

    /**
     * Notes durably that this empty server has voted.
     *
     * @param newcomer it found that the others' history never had it as a voter
     */
    public synchronized void begin(boolean newcomer) throws IOException {
        SideFile.write(file, VERSION, new byte[newcomer ? 1 : 0]);
    }

    public boolean begun() {
        return Files.exists(file);
    }

    public boolean begunAsNewcomer() {
        try {
            return SideFile.read(file, VERSION)
                    .filter(payload -> payload.length > 0)
                    .isPresent();
        } catch (IOException e) {
            return false;
        }
    }

    public synchronized void end() throws IOException {
        for (Path initialize : initializeFiles) {
            SideFile.delete(initialize);
        }
        SideFile.delete(file);
    }
}
