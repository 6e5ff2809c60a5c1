package dev.orca.server.admin;

import java.io.IOException;

/** A request that is not carried out. The message goes to the operator. */
final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    Refusal(String reason) {
        super(reason);
    }
}
