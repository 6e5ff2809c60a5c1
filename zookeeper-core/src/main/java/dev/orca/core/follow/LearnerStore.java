package dev.orca.core.follow;

import dev.orca.cad.Lineage;
import dev.orca.core.Configurations;
import dev.orca.core.Proposal;
import dev.orca.core.Store;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Refusal;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;

/** What only a learner does with its files. */
public interface LearnerStore extends Store {
    long lastLoggedZxid();

    long acceptedEpoch();

    long currentEpoch();

    Configurations configurations();

    /** Stores how long the leases of this leader may last. One may rest on this server only afterwards. */
    void heard(Hello leader) throws IOException;

    /** Promises to ignore older leaders. */
    void storePromise(long epoch) throws IOException;

    /** Whether to ask the next leader for a snapshot, whatever the log holds. */
    void wantSnapshot(boolean wanted);

    /** Leaves the tree as it is, for the leader's transactions to follow. Returns its zxid, as the next two do. */
    long keepHistory();

    /** Cuts the history back. Empty, with nothing changed, if the snapshots and logs cannot give that state. */
    OptionalLong truncate(long zxid) throws IOException;

    /** Reads the tree that follows on the leader's connection. It is on disk after {@link #storeHistory}. */
    long receiveSnapshot(long zxid) throws IOException;

    Proposal parse(byte[] transaction) throws IOException;

    /** Applies a transaction of the leader's history, and logs it unless it continues a received snapshot. */
    void replay(Proposal committed, boolean overSnapshot) throws IOException;

    /**
     * Forces all that the sync has brought, and only then records the epoch, which claims that this server has it.
     *
     * @param replacing for a received snapshot, how the history that goes relates to the new one
     */
    void storeHistory(long epoch, Optional<Lineage.Fit> replacing) throws IOException;

    /** @param leaderIsSound what the leader calls durable outlives a power cut */
    void joinLineage(Lineage leader, boolean leaderIsSound) throws IOException;

    /** The epoch of the leader that this process last joined, or zero. */
    long joinedEpoch();

    /** The server has all that it ever acknowledged again. */
    void caughtUp() throws IOException;

    /** Puts the configuration that the leader named in force. Returns whether that changes the role or the leader. */
    boolean confirmConfiguration(byte[] text) throws IOException;

    /** Why this process last refused a leader, unless it has had one since. */
    Optional<String> lastRefusal();

    /** Why this server last refused a leader with a quorum, in any run, unless it has had one since. */
    Optional<String> refusalOnRecord() throws IOException;

    void refuse(long leader, Refusal refusal) throws IOException;
}
