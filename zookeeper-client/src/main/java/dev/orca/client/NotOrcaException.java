package dev.orca.client;

/** The connected server cannot answer queries. In a mixed ensemble, another one may. */
public final class NotOrcaException extends UnsupportedOperationException {
    private static final long serialVersionUID = 1;

    NotOrcaException() {
        super("queries need an Orca server, and the connected one is ZooKeeper, an earlier Orca, or read-only");
    }
}
