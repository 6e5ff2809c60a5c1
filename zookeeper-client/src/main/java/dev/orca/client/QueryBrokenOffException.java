package dev.orca.client;

/** A later page could not be fetched. The cause is a {@code KeeperException} or an {@code InterruptedException}. */
public final class QueryBrokenOffException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String cursor;

    QueryBrokenOffException(String cursor, Exception cause) {
        super("the query broke off after '" + cursor + "': " + cause.getMessage(), cause);
        this.cursor = cursor;
    }

    /** Pass it to {@link Query#after} to go on where the stream ended. */
    public String cursor() {
        return cursor;
    }
}
