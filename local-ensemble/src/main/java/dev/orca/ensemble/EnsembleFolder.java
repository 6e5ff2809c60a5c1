package dev.orca.ensemble;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.orca.agent.DurableImage;
import java.io.IOException;
import java.io.Reader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An ensemble's folder. One ensemble uses it at a time, and it remembers the members for the next. */
final class EnsembleFolder implements AutoCloseable {
    private static final String FORMAT_VERSION = "1";

    /** Closing a second channel to a locked file would drop this JVM's lock, so we must not open one. */
    private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final boolean temporary;
    private final FileChannel lock;

    private EnsembleFolder(Path path, boolean temporary) throws IOException {
        this.path = path;
        this.temporary = temporary;
        if (!IN_USE.add(path)) {
            throw inUse();
        }
        try {
            lock = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw inUse();
            }
        } catch (IOException | RuntimeException e) {
            IN_USE.remove(path);
            throw e;
        }
    }

    /** Without a path, makes a folder that is deleted on close. */
    static EnsembleFolder open(@Nullable Path wanted) {
        try {
            Path path = wanted == null ? Files.createTempDirectory("orca-ensemble-") : wanted;
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
            }
            return new EnsembleFolder(path.toRealPath(), wanted == null);
        } catch (IOException e) {
            throw EnsembleException.cannot("write to " + (wanted == null ? "a temporary folder" : wanted), e);
        }
    }

    private EnsembleException inUse() {
        return new EnsembleException(path + " is in use by another ensemble");
    }

    Path path() {
        return path;
    }

    boolean isTemporary() {
        return temporary;
    }

    /**
     * Gives each server its ports, the same as last time where they are free.
     *
     * @param firstClientPort 0 for any
     * @param portsAreInData whether the servers keep their addresses in their own files, as they do with reconfig
     */
    List<Member> assign(List<Member.Kind> kinds, int firstClientPort, boolean portsAreInData, Ports ports)
            throws IOException {
        Path file = path.resolve("members.properties");
        Properties saved = load(file);
        String voters =
                Long.toString(kinds.stream().filter(Member.Kind.VOTER::equals).count());
        if (!saved.getProperty("voters", voters).equals(voters)) {
            throw new EnsembleException(path + " holds an ensemble of " + saved.getProperty("voters")
                    + (saved.getProperty("witnesses", "0").equals("0") ? " servers" : " data voters") + ", not "
                    + voters + "; ask for as many, or use another folder");
        }
        String witnesses =
                Long.toString(kinds.stream().filter(Member.Kind.WITNESS::equals).count());
        if (!saved.isEmpty() && !saved.getProperty("witnesses", "0").equals(witnesses)) {
            throw new EnsembleException(path + " holds an ensemble with " + saved.getProperty("witnesses", "0")
                    + " witnesses, not " + witnesses + "; ask for as many, or use another folder");
        }
        for (int i = 0; firstClientPort != 0 && i < kinds.size(); i++) {
            ports.reserve(firstClientPort + i);
        }
        List<Member> members = new ArrayList<>();
        StringBuilder text = new StringBuilder("version=" + FORMAT_VERSION + "\nvoters=" + voters + "\n");
        text.append("witnesses=" + witnesses + "\n");
        for (int id = 1; id <= kinds.size(); id++) {
            int client = firstClientPort != 0
                    ? firstClientPort + id - 1
                    : reserve(saved.getProperty("client." + id), portsAreInData, ports);
            int quorum = reserve(saved.getProperty("quorum." + id), portsAreInData, ports);
            int election = reserve(saved.getProperty("election." + id), portsAreInData, ports);
            members.add(new Member(id, kinds.get(id - 1), client, quorum, election));
            text.append("client." + id + "=" + client + "\nquorum." + id + "=" + quorum + "\n");
            text.append("election." + id + "=" + election + "\n");
        }
        Files.move(Files.writeString(path.resolve("members.next"), text), file, StandardCopyOption.ATOMIC_MOVE);
        return members;
    }

    private static Properties load(Path file) throws IOException {
        Properties saved = new Properties();
        if (Files.exists(file)) {
            try (Reader reader = Files.newBufferedReader(file)) {
                saved.load(reader);
            }
        }
        if (!saved.getProperty("version", FORMAT_VERSION).equals(FORMAT_VERSION)) {
            throw new EnsembleException(file + " was written by another version of Orca");
        }
        return saved;
    }

    private static int reserve(@Nullable String saved, boolean required, Ports ports) {
        if (saved == null || !saved.matches("[1-9][0-9]{0,4}") || Integer.parseInt(saved) > Ports.HIGHEST) {
            return ports.reserveAny();
        }
        int port = Integer.parseInt(saved);
        if (required) {
            return ports.reserve(port);
        }
        return ports.tryReserve(port) ? port : ports.reserveAny();
    }

    @Override
    public void close() throws IOException {
        lock.close();
        IN_USE.remove(path);
        if (temporary) {
            DurableImage.empty(path);
            Files.delete(path);
        }
    }
}
