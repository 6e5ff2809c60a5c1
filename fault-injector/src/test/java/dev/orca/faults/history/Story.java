package dev.orca.faults.history;

import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes a history by hand. Each operation follows the one before, unless it is given a time of its own. */
public final class Story {
    private final String mode;
    private final List<Draft> drafts = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private int witnesses;
    private int observers;
    private List<Integer> upstream = List.of();
    private long now;

    public Story(String mode) {
        this.mode = mode;
    }

    /** Makes server 3 run ZooKeeper. */
    public Story mixed(boolean asObserver) {
        observers = asObserver ? 1 : 0;
        upstream = List.of(3);
        return this;
    }

    /** Makes server 3 a witness. */
    public Story witnessed() {
        witnesses = 1;
        return this;
    }

    public static long zxid(int epoch, int counter) {
        return ((long) epoch << 32) | counter;
    }

    public Draft write(long value, int version, long zxid) {
        return op(Kind.WRITE, "r").value(value).version(version).zxid(zxid);
    }

    public Draft cas(int expected, long value, long zxid) {
        Draft draft = op(Kind.CAS, "r").value(value).version(expected + 1).zxid(zxid);
        draft.expected = expected;
        return draft;
    }

    public Draft read(long value, int version, long zxid) {
        return op(Kind.READ, "r").value(value).version(version).zxid(zxid);
    }

    public Draft add(long element, long zxid) {
        return op(Kind.ADD, "s").value(element).zxid(zxid);
    }

    public Draft list(long zxid, long... elements) {
        return op(Kind.LIST, "s").zxid(zxid).elements(elements);
    }

    public Draft op(Kind kind, String key) {
        Draft draft = new Draft().as(kind).key(key).during(now + 10, now + 15);
        now += 10;
        drafts.add(draft);
        return draft;
    }

    public Story event(Event.Type type, int server, String text) {
        now += 10;
        events.add(new Event(type, now, server, text));
        return this;
    }

    public Story later(long micros) {
        now += micros;
        return this;
    }

    public History history() {
        return new History(
                new History.Header(mode, 3, witnesses, observers, upstream, "123", List.of(), "orca faults run"),
                drafts.stream().map(Draft::operation).toList(),
                events);
    }

    /** An operation that succeeded on server 1 in session 1, until said otherwise. */
    public static final class Draft {
        private Kind kind = Kind.READ;
        private Outcome outcome = Outcome.OK;
        private int session = 1;
        private int connection = 1;
        private int server = 1;
        private long start;
        private long end;
        private String key = "";
        private long value;
        private int expected;
        private int version;
        private long zxid;
        private List<Long> elements = List.of();

        public Draft as(Kind newKind) {
            kind = newKind;
            return this;
        }

        /** Such an answer carries no version and no zxid. */
        public Draft ends(Outcome failure) {
            outcome = failure;
            return version(0).zxid(0);
        }

        public Draft by(int newSession) {
            session = newSession;
            return over(newSession);
        }

        public Draft over(int newConnection) {
            connection = newConnection;
            return this;
        }

        public Draft on(int newServer) {
            server = newServer;
            return this;
        }

        public Draft during(long from, long to) {
            start = from;
            end = to;
            return this;
        }

        public Draft key(String newKey) {
            key = newKey;
            return this;
        }

        public Draft value(long newValue) {
            value = newValue;
            return this;
        }

        public Draft version(int newVersion) {
            version = newVersion;
            return this;
        }

        public Draft zxid(long newZxid) {
            zxid = newZxid;
            return this;
        }

        public Draft elements(long... newElements) {
            elements = Arrays.stream(newElements).boxed().toList();
            return this;
        }

        Operation operation() {
            return new Operation(
                    kind,
                    outcome,
                    session,
                    connection,
                    server,
                    start,
                    end,
                    key,
                    value,
                    expected,
                    version,
                    zxid,
                    elements,
                    "");
        }
    }
}
