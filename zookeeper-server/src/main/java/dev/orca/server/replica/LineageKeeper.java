package dev.orca.server.replica;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.core.Zxids;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.LineageFiles;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps this server's {@link Lineage} up with its roles. Any thread may use it. */
public final class LineageKeeper {
    private final Replica replica;
    private final Storage storage;
    private final LineageFiles files;
    private volatile @Nullable Lineage joining;
    private volatile boolean believesDurable;

    LineageKeeper(Replica replica, Storage storage) {
        this.replica = replica;
        this.storage = storage;
        this.files = storage.lineage();
    }

    public Lineage get() {
        return files.get();
    }

    /**
     * This server has a leader's history on disk, or is that leader. Must come before it counts as synced.
     *
     * @param leaderIsSound what the leader calls durable outlives a power cut
     */
    public void join(Lineage leader, boolean leaderIsSound) throws IOException {
        believesDurable = leaderIsSound && !replica.config().mode().weak() && storage.forcesLog();
        joining = leader;
        Lineage before = files.get();
        Lineage after = before.joining(leader);
        if (before.id().value() != leader.id().value() || !before.under(leader).sharesZxids()) {
            replica.floor().forget();
        }
        files.change(old -> old.joining(leader));
        if (!after.equals(before)) {
            files.write();
        }
    }

    /**
     * A restore moves this server's history from one zxid to another, of a later epoch. If the others go on without it, each
     * side then lacks what the other holds durable, so neither overwrites the other without an operator's consent.
     */
    void jump(long from, long to) throws IOException {
        Lineage.Opening restore = new Lineage.Opening(Zxids.epoch(to), 0, from, false);
        files.change(old -> old.opened(restore, old.voters()).withDurable(to));
        files.save();
    }

    /** The epoch of the leader that this process last joined, or zero. */
    public long joinedEpoch() {
        Lineage leader = joining;
        return leader == null ? 0 : leader.epoch();
    }

    /** A quorum has synced with the leader that this server last joined. Must come before the role logs anything. */
    public void joined() {
        Lineage leader = joining;
        if (leader != null) {
            files.change(old -> old.joined(leader));
            try {
                // A log with this epoch's zxids beside a lineage without it would pass for any epoch of that number.
                files.write();
                storage.refusals().clear();
            } catch (IOException e) {
                replica.diskFailed(e);
            }
        }
    }

    /** Takes the id that this server's leader has chosen or bound. It is on disk after {@link #write}. */
    public void name(EnsembleId id) {
        if (id.exists()) {
            files.change(old -> old.withId(id));
        }
    }

    public void write() throws IOException {
        files.write();
    }

    /** Notes, in memory, how far a role that has not ended yet knows the history to be durable. */
    public void note(Tenure role) {
        long durable = role.durableZxid();
        Set<Long> voters = replica.peer().currentAndNextVoters();
        files.change(old -> {
            // A later role may have replaced the history since that was read.
            if (!role.equals(replica.tenure())) {
                return old;
            }
            Set<Long> known = new HashSet<>(old.voters());
            // A reconfig adds voters within an epoch. An empty set stands for voters that are not known.
            Lineage next = !known.isEmpty() && known.addAll(voters) ? old.withVoters(known) : old;
            Lineage raised = next.withDurable(durable);
            return believesDurable && raised.durable() > old.durable() ? raised : next;
        });
    }
}
