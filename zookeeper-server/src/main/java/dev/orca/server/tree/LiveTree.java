package dev.orca.server.tree;

import dev.orca.server.link.Limits;
import dev.orca.tree.Applied;
import dev.orca.tree.DamagedTreeException;
import dev.orca.tree.Node;
import dev.orca.tree.Owners;
import dev.orca.tree.SnapshotReader;
import dev.orca.tree.Tree;
import dev.orca.tree.TreeSettings;
import dev.orca.tree.TreeView;
import dev.orca.tree.TreeWriter;
import dev.orca.tree.Txn;
import java.io.DataInput;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.server.EphemeralType;
import org.jspecify.annotations.Nullable;

/**
 * A server's current tree. This object's monitor guards the writer, and is never held for longer than one transaction
 * or one look-up. Whatever takes longer reads a {@link #version}, with no lock. A version is published only on demand,
 * since each one makes the next writes copy what they touch.
 *
 * <p>Versions share their parts, so one damaged part condemns them all: every later call throws.
 */
public final class LiveTree {
    private final Consumer<DamagedTreeException> onDamage;
    private final AtomicReference<@Nullable DamagedTreeException> damage;

    /** A writer, or in a {@link #newView view} the version that it was last shown. */
    private TreeView current;

    // ZooKeeper looks a path up twice for one request: for the ACL, and then for the answer.
    private @Nullable String lastPath;
    private @Nullable Node lastFound;

    /** @param onDamage hears of the first damage, on the thread that meets it, and must not block */
    public LiveTree(Consumer<DamagedTreeException> onDamage) {
        this(onDamage, new AtomicReference<>(), TreeWriter.empty(settings()));
    }

    private LiveTree(
            Consumer<DamagedTreeException> onDamage,
            AtomicReference<@Nullable DamagedTreeException> damage,
            TreeView current) {
        this.onDamage = onDamage;
        this.damage = damage;
        this.current = current;
    }

    /** A tree for one lane to read, with a monitor of its own. It moves on only when it is {@link #show}n a version. */
    public LiveTree newView(Tree version) {
        return new LiveTree(onDamage, damage, version);
    }

    public synchronized void show(Tree version) {
        current = version;
        lastPath = null;
        lastFound = null;
    }

    private TreeWriter writer() {
        if (current instanceof TreeWriter writer) {
            return writer;
        }
        throw new IllegalStateException("a lane only reads");
    }

    private static TreeSettings settings() {
        Owners extended =
                Boolean.getBoolean("zookeeper.emulate353TTLNodes") ? Owners.EXTENDED_AS_3_5_3 : Owners.EXTENDED;
        return new TreeSettings(
                EphemeralType.extendedEphemeralTypesEnabled() ? extended : Owners.PLAIN, Charset.defaultCharset());
    }

    /** Replaces the tree with a snapshot's, and returns the znodes whose ACL that lacks. */
    public List<String> load(Map<Long, Integer> sessions, DataInput znodes) throws IOException {
        SnapshotReader.Loaded loaded;
        try {
            loaded = SnapshotReader.read(sessions, znodes, settings(), Limits.MAX_DATA_BYTES);
        } catch (SnapshotReader.TooLongException e) {
            // The words that operators search for.
            throw new IOException(BinaryInputArchive.UNREASONBLE_LENGTH + e.getMessage() + ". Raise jute.maxbuffer", e);
        }
        synchronized (this) {
            current = loaded.writer();
            lastPath = null;
        }
        return loaded.withoutAcl();
    }

    public Applied apply(long zxid, long time, Txn txn) {
        return change(tree -> tree.apply(zxid, time, txn));
    }

    public Applied setConfig(byte[] config, long version, long time) {
        return change(tree -> tree.setConfig(config, version, time));
    }

    private synchronized Applied change(Function<TreeWriter, Applied> step) {
        lastPath = null;
        lastFound = null;
        try {
            return checked(() -> step.apply(writer()));
        } catch (DamagedTreeException e) {
            throw e;
        } catch (RuntimeException e) {
            throw condemn(new DamagedTreeException("a transaction", e));
        }
    }

    @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // Only the same request has the same object.
    public synchronized @Nullable Node find(String path) {
        requireWhole();
        if (lastPath == null || path != lastPath) {
            lastFound = checked(() -> current.find(path));
            lastPath = path;
        }
        return lastFound;
    }

    public synchronized List<String> ephemerals(long session) {
        return checked(() -> current.ephemerals(session));
    }

    public synchronized @Nullable String nearestQuota(String path) {
        return checked(() -> current.nearestQuota(path));
    }

    public synchronized long zooKeeperDigest() {
        requireWhole();
        return current.zooKeeperDigest();
    }

    public synchronized long orcaDigest() {
        requireWhole();
        return current.orcaDigest();
    }

    /** All that has been applied, under this zxid. */
    public synchronized Tree version(long zxid) {
        requireWhole();
        TreeWriter writer = writer();
        if (writer.zxid() != zxid) {
            writer.setZxid(zxid);
        }
        return writer.publish();
    }

    /** Reads the current version, with no lock. */
    public <T> T read(Function<Tree, T> reading) {
        Tree version;
        synchronized (this) {
            version = current instanceof Tree shown ? shown : version(current.zxid());
        }
        return checked(() -> reading.apply(version));
    }

    /** Every use of a version or of a node goes through here, so that no damage is met and then forgotten. */
    public <T extends @Nullable Object> T checked(Supplier<T> use) {
        requireWhole();
        try {
            return use.get();
        } catch (DamagedTreeException e) {
            throw condemn(e);
        }
    }

    private void requireWhole() {
        DamagedTreeException found = damage.get();
        if (found != null) {
            throw found;
        }
    }

    /** Returns its argument, to be thrown. */
    public DamagedTreeException condemn(DamagedTreeException found) {
        if (damage.compareAndSet(null, found)) {
            onDamage.accept(found);
        }
        return found;
    }

    public Optional<String> damage() {
        return Optional.ofNullable(damage.get()).map(DamagedTreeException::getMessage);
    }
}
