package dev.orca.client;

import java.util.List;

/** The ensemble runs a mode that the application does not accept. */
public final class WrongModeException extends Exception {
    private static final long serialVersionUID = 1;

    WrongModeException(String actual, List<String> accepted) {
        super("the ensemble runs " + actual + ", but this application needs " + String.join(" or ", accepted));
    }
}
