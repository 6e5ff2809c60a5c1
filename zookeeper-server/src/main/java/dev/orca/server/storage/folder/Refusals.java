package dev.orca.server.storage.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.core.repair.WaitReasons;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leaders that this server will not follow, because it would lose its history. Safe for any thread.
 *
 * <p>A would-be leader may be the odd one out itself, so this server only shuns it, and goes on voting. A leader with a
 * quorum fences it. That is noted in a side file, since a later leader with the same history may not show what it lacks.
 */
public final class Refusals {
    /** What an operator can do about a refusal. */
    public static final String WAYS_OUT = WaitReasons.WAYS_OUT;

    private static final Logger LOG = LoggerFactory.getLogger(Refusals.class);
    private static final String FILE_NAME = "refusal";
    private static final int VERSION = 1;
    /** Long enough for the others to elect someone else. The leader is then asked again, as its data may be new. */
    private static final Duration SHUN = Duration.ofSeconds(5);

    private final Path file;
    private final Map<Long, Long> shunnedAtNanos = new ConcurrentHashMap<>();
    private volatile @Nullable String reason;
    private volatile boolean fenced;

    public Refusals(DataFolder folder) {
        this.file = folder.sideDir().resolve(FILE_NAME);
    }

    /** Why the server of this data folder last refused a leader with a quorum, unless it has had a leader since. */
    public static Optional<String> inspect(Path dataDir) throws IOException {
        return new Refusals(new DataFolder(dataDir, dataDir)).onRecord();
    }

    /** As {@link #inspect}. */
    public Optional<String> onRecord() throws IOException {
        try {
            return SideFile.read(file, VERSION).map(bytes -> new String(bytes, UTF_8));
        } catch (SideFile.DamagedException e) {
            return Optional.of("a leader lacked history that this server knows to be durable");
        }
    }

    public synchronized void refuse(long leader, String why, boolean hasQuorum) throws IOException {
        shunnedAtNanos.put(leader, System.nanoTime());
        if (hasQuorum && !onRecord().equals(Optional.of(why))) {
            SideFile.write(file, VERSION, why.getBytes(UTF_8));
        }
        if (hasQuorum && !fenced) {
            LOG.error("This server neither votes nor serves: {}. {}", why, WAYS_OUT);
        }
        fenced |= hasQuorum;
        reason = why;
    }

    public boolean shuns(long leader) {
        Long since = shunnedAtNanos.get(leader);
        return since != null && System.nanoTime() - since < SHUN.toNanos();
    }

    /** True if this server must stay out of elections, which it might win against a quorum that has moved on. */
    public boolean fenced() {
        return fenced;
    }

    /** Why this process last refused a leader, unless it has had one since. */
    public Optional<String> reason() {
        return Optional.ofNullable(reason);
    }

    /** A voter has no data any more, so the other history may be gone, and this server's needed. */
    public void reconsider() {
        fenced = false;
    }

    /** This server shares a leader's history, or has none. */
    public synchronized void clear() throws IOException {
        SideFile.delete(file);
        shunnedAtNanos.clear();
        fenced = false;
        reason = null;
    }
}
