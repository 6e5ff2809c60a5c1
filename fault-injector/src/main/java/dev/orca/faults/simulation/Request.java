package dev.orca.faults.simulation;

import dev.orca.cad.Footprint;
import dev.orca.cad.ReadGate;
import java.util.List;

/** One client request, from its arrival to its reply. */
final class Request {
    static final int KEYS = 3;
    /** The key of a read that looks at everything. */
    static final int WHOLE_TREE = KEYS;

    private static final List<Footprint> FOOTPRINTS =
            List.of(Footprint.of("/0"), Footprint.of("/1"), Footprint.of("/2"), Footprint.EVERYTHING);

    enum Kind {
        READ,
        SYNC,
        WRITE,
        /** Stands for every write whose reply waits for the durable index, the failed ones included. */
        DURABLE_WRITE
    }

    final Kind kind;
    final int key;
    final Session session;
    final Entry promisedAtStart;
    final Entry revealedAtStart;

    ReadGate.Wait wait = ReadGate.Wait.NONE;
    /** The tree that it ran on, or that it made. */
    Entry tree;
    /** Its reply is held until this zxid is durable. */
    long heldFor;

    boolean answered;

    Request(Kind kind, int key, Session session, Oracle oracle) {
        this.kind = kind;
        this.key = key;
        this.session = session;
        this.promisedAtStart = oracle.promised();
        this.revealedAtStart = oracle.revealed();
        this.tree = revealedAtStart;
    }

    boolean writes() {
        return kind == Kind.WRITE || kind == Kind.DURABLE_WRITE;
    }

    Footprint footprint() {
        return FOOTPRINTS.get(key);
    }

    @Override
    public String toString() {
        String path = key == WHOLE_TREE ? "everything" : "/" + key;
        return kind == Kind.SYNC ? "sync" : Names.of(kind) + " " + path;
    }
}
