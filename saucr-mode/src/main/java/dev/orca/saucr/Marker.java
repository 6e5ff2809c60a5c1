package dev.orca.saucr;

import java.time.Duration;

/**
 * When one server may acknowledge from memory. Its marker must be on disk before it first does, and may be cleared
 * only once all that it acknowledged is on disk too.
 *
 * <p>Feed it events, then call {@link #advance} and carry out the write that it returns.
 */
public final class Marker {
    private static final long IDLE_NANOS = Duration.ofSeconds(1).toNanos();

    /** The moves are CLEAR, SETTING, SET, CLEARING, and round again. */
    public enum State {
        CLEAR,
        SETTING,
        SET,
        CLEARING
    }

    /** A write of the marker. Call {@link #written} once it is forced. */
    public enum Write {
        NONE,
        SET,
        CLEAR
    }

    private final long suspicionNanos;
    private State state = State.CLEAR;
    private boolean fast;
    private long leaderHeardAt;
    private long appendedAt;
    private boolean vouching;
    private long vouched;

    public Marker(Duration heartbeat) {
        this.suspicionNanos = heartbeat.toNanos() * 3 / 2;
    }

    /** The leader says which mode it is in. Pass false when the connection breaks or the server stops. */
    public void leaderSays(boolean fastMode, long now) {
        fast = fastMode;
        leaderHeardAt = now;
    }

    public void appended(long now) {
        appendedAt = now;
    }

    /** Decides whether to vouch for the log, which is safe from a kill through {@code received}. */
    public Write advance(long received, long persisted, long now) {
        if (received > Math.max(persisted, vouched)) {
            // Writers that wait for this disk are not idle. Taken for idle, a slow disk would never get its marker set.
            appendedAt = now;
        }
        boolean suspicious = now - leaderHeardAt > suspicionNanos;
        boolean idle = appendedAt == 0 || now - appendedAt >= IDLE_NANOS;
        boolean wanted = fast && !suspicious && !idle;
        vouching = wanted && state == State.SET;
        if (vouching) {
            vouched = received;
        } else if (wanted && state == State.CLEAR) {
            state = State.SETTING;
            return Write.SET;
        } else if (state == State.SET && persisted >= vouched) {
            state = State.CLEARING;
            return Write.CLEAR;
        }
        return Write.NONE;
    }

    public void written() {
        state = switch (state) {
            case SETTING -> State.SET;
            case CLEARING -> State.CLEAR;
            case SET, CLEAR -> throw new IllegalStateException("no marker write is under way in " + state);
        };
    }

    /** Whether entries are acknowledged from memory. While they are not, each must be flushed at once. */
    public boolean vouching() {
        return vouching;
    }

    /** The newest zxid acknowledged from memory. */
    public long vouched() {
        return vouched;
    }

    public State state() {
        return state;
    }
}
