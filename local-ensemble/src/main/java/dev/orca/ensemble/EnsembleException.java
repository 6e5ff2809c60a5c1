package dev.orca.ensemble;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** An ensemble could not do what was asked. The message is one line, fit to show to a user. */
public final class EnsembleException extends RuntimeException {
    private static final long serialVersionUID = 1;

    EnsembleException(String message) {
        super(message);
    }

    private EnsembleException(String message, Exception cause) {
        super(message, cause);
    }

    static EnsembleException cannot(String action, IOException cause) {
        String reason = cause.getMessage();
        if (cause instanceof AccessDeniedException) {
            reason += ": permission denied";
        } else if (cause instanceof NoSuchFileException) {
            reason += ": no such file or folder";
        } else if (cause instanceof FileAlreadyExistsException) {
            reason += " is in the way";
        }
        return new EnsembleException("cannot " + action + ": " + reason, cause);
    }

    /** Keeps the thread's interrupt flag set. */
    static EnsembleException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new EnsembleException("interrupted", cause);
    }
}
