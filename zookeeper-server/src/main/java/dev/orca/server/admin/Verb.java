package dev.orca.server.admin;

/** What an operator can ask of a server. A name is part of the wire format. */
public enum Verb {
    /** The text is a word whose hash names a file in the side folder; see {@link FolderProof}. */
    PROVE_FOLDER,
    /** Gives random bytes, for another server to {@link #VOUCH} for. */
    CHALLENGE,
    VOUCH,
    /** Takes what the other server made of this connection's challenge. */
    ADMIT,
    DESCRIBE,
    /** Does nothing, and is refused unless the caller may change the members. */
    MAY_RECONFIGURE,
    HAND_OVER,
    DU,
    TOP,
    BACKUP,
    /** The next part of this connection's backup; empty at the end. */
    BACKUP_PART,
    /** What a restore would replace. */
    CONTENTS,
    RESTORE,
    RESTORE_PART,
    /** Nothing changes before this. It usually ends the connection, and {@link #RESTORE_OUTCOME} then has the answer. */
    RESTORE_END,
    RESTORE_OUTCOME;

    /** Whether it comes before the port's own demand for authentication, being a way to meet that. */
    boolean authenticates() {
        return this == PROVE_FOLDER || this == CHALLENGE || this == ADMIT;
    }
}
