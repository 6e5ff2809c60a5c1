package dev.orca.core.follow;

import dev.orca.cad.Lineage;
import dev.orca.cad.Reserve;
import java.io.IOException;

/** A witness's files. It has no tree, so it applies nothing, and takes no snapshot from a leader. */
public interface WitnessStore extends LearnerStore {
    /** What it holds now. Nothing may be appended meanwhile. */
    Reserve reserve() throws IOException;

    /**
     * Drops all that it holds, and goes on from a floor. Nothing may be appended meanwhile.
     *
     * @param fit how the history that goes relates to the leader's
     */
    Reserve rebase(long floor, Lineage.Fit fit) throws IOException;

    /** Makes a floor that it has on disk its base, and deletes the files below that. Returns the bytes that this frees. */
    long discardThrough(long floor) throws IOException;
}
