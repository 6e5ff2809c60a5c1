package dev.orca.faults.history;

import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * One request and its answer. Times are microseconds since the sequence began, all from one clock.
 *
 * @param session numbers the client sessions of a sequence
 * @param connection numbers their connections: a session gets a new one each time it reconnects
 * @param server the server that the session was connected to, or 0 if unknown
 * @param value what was written or read: unique to each write, 0 in a fresh register
 * @param expected the version that a compare-and-set named
 * @param version the register's version after the operation, or the stage of a job
 * @param zxid the transaction that made the state which the answer shows
 * @param elements the members of a listed set
 * @param detail the error, or other words for the reader
 */
public record Operation(
        Kind kind,
        Outcome outcome,
        int session,
        int connection,
        int server,
        long startMicros,
        long endMicros,
        String key,
        long value,
        int expected,
        int version,
        long zxid,
        List<Long> elements,
        String detail) {

    /** What a client asked for. */
    public enum Kind {
        READ,
        WRITE,
        /** A write that names the version it replaces. */
        CAS,
        ADD,
        LIST,
        SYNC,
        /** A read that leaves a watch. */
        WATCH,
        /** A watch fired; the zxid is 0 when the server named none. */
        NOTIFY,
        /** The client found itself first in the lock's queue; the value is its fencing token. */
        LOCK,
        /** A write by the holder of a lock, with its token. Success proves that its session still lived. */
        GUARDED_WRITE,
        UNLOCK,
        /** An item was put into a queue. If the outcome is unknown, it may be there any number of times. */
        OFFER,
        /** An item was taken from a queue. If the outcome is unknown, one may be gone that nobody got. */
        TAKE,
        /** A node was made, deleted, made again and given a child; the value is its name. */
        RECREATE,
        /** The value names the new ACL, and the version is that of the ACL. */
        SET_ACL,
        /** The job that the value names was brought to a stage. */
        JOB,
        /** All pages of a query for the jobs in a stage. It fails if a server refused it or made no sense. */
        QUERY,
        /** The client heard that its session had expired, or gave it up. The value is its timeout in milliseconds. */
        EXPIRY,
        /** A client pinged on time and read its replies slowly. It fails if that cost it its session. */
        SLOW_READ,
        /** Clients fell silent with replies unread. It fails if the server kept their sessions or sockets. */
        HUNG_READ,
        /** A write and a read through one server, once all faults are healed. */
        PROBE,
        FINAL_READ,
        FINAL_LIST,
        FINAL_ACL,
        /** The re-created nodes whose child the server lists. */
        FINAL_LISTED,
        /** The re-created nodes whose child the server finds by its path. */
        FINAL_FOUND,
        /** The jobs in a stage, as a client finds them by listing and reading. */
        FINAL_FILTERED,
        /** The same by a query that no index is known to have answered. */
        FINAL_WALKED,
        /** The same by a query whose every page the server counted as an index's. */
        FINAL_INDEXED,
        /** A digest of one server's tree at the end. */
        TREE
    }

    /** What the client knows about the effect. */
    public enum Outcome {
        OK,
        /** The server said that the version did not match. */
        REJECTED,
        /** Surely had no effect. */
        FAILED,
        /** May take effect at any time after its start, or never. */
        UNKNOWN
    }

    public Operation {
        Objects.requireNonNull(kind, "an operation needs a kind");
        Objects.requireNonNull(outcome, "an operation needs an outcome");
        key = Objects.requireNonNullElse(key, "");
        detail = Objects.requireNonNullElse(detail, "");
        elements = List.copyOf(Objects.requireNonNullElse(elements, List.of()));
        if (startMicros < 0 || endMicros < startMicros) {
            throw new IllegalArgumentException("an operation must start at 0 or later, and end after its start");
        }
    }

    public boolean ok() {
        return outcome == Outcome.OK;
    }

    public boolean mayHaveHappened() {
        return outcome == Outcome.OK || outcome == Outcome.UNKNOWN;
    }

    public boolean writesRegister() {
        return kind == Kind.WRITE || kind == Kind.CAS;
    }

    public boolean readsRegister() {
        return kind == Kind.READ || kind == Kind.WATCH || kind == Kind.FINAL_READ;
    }

    public boolean listsSet() {
        return kind == Kind.LIST || kind == Kind.FINAL_LIST;
    }

    /** The same operation, as if it had begun at another time. */
    public Operation startedAt(long micros) {
        return new Operation(
                kind,
                outcome,
                session,
                connection,
                server,
                micros,
                endMicros,
                key,
                value,
                expected,
                version,
                zxid,
                elements,
                detail);
    }

    /** The request and its answer in a few words. */
    public String describe() {
        String request = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + (key.isEmpty() ? "" : " " + key);
        String argument = switch (kind) {
            case WRITE, ADD, GUARDED_WRITE, LOCK, UNLOCK, OFFER, TAKE, RECREATE, SET_ACL -> " " + value;
            case CAS -> " " + value + " if version " + expected;
            case JOB -> " " + value + " to stage " + version;
            case QUERY, FINAL_FILTERED, FINAL_WALKED, FINAL_INDEXED -> " in stage " + version;
            default -> "";
        };
        String answer = ok() ? answer() : outcome.name().toLowerCase(Locale.ROOT);
        return request + argument + ": " + answer + (detail.isEmpty() ? "" : " (" + detail + ")");
    }

    private String answer() {
        String at = zxid == 0 ? "" : ", zxid 0x" + Long.toHexString(zxid);
        return switch (kind) {
            case READ, WATCH, FINAL_READ, FINAL_ACL -> "value " + value + ", version " + version + at;
            case WRITE, CAS, SET_ACL -> "version " + version + at;
            case LIST, FINAL_LIST, FINAL_LISTED, FINAL_FOUND, QUERY, FINAL_FILTERED, FINAL_WALKED, FINAL_INDEXED ->
                elements.size() + " elements" + at;
            case TREE -> "digest " + Long.toHexString(value);
            default -> "ok" + at;
        };
    }
}
