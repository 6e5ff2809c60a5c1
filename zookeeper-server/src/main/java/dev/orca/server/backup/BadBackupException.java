package dev.orca.server.backup;

import java.io.IOException;

/** The bytes are no backup that can be restored. The message says why, and continues "the backup ...". */
public final class BadBackupException extends IOException {
    private static final long serialVersionUID = 1;

    BadBackupException(String problem) {
        super("the backup " + problem);
    }
}
