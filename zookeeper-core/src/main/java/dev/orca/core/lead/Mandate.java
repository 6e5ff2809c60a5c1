package dev.orca.core.lead;

/** Why a server leads. */
public enum Mandate {
    ELECTED,

    /** The last leader has named it, so the others may be holding an election without it. */
    APPOINTED,

    /** It is standalone, and counts on from its last zxid, as ZooKeeper's standalone server does. */
    ALONE,

    /** It is standalone and may have lost writes that it acknowledged, so it opens an epoch and reuses no zxid. */
    ALONE_AFTER_LOSS;

    boolean alone() {
        return this == ALONE || this == ALONE_AFTER_LOSS;
    }
}
