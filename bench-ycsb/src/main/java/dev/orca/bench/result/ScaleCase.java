package dev.orca.bench.result;

/** What {@code orca bench scale} puts a leader through, in that order. */
public enum ScaleCase {
    OPENING("All sessions open", "session and observer"),
    IDLE("Idle", "second and observer"),
    WRITES("Steady writes", "write and observer"),
    READS("Linearizable reads through the observers", "read"),
    REJOIN("All observers rejoin at once", "observer"),
    FAILURE("The leader is killed", "observer"),
    EXPIRY("All sessions expire", "session and observer");

    private final String title;
    private final String unit;

    ScaleCase(String title, String unit) {
        this.title = title;
        this.unit = unit;
    }

    public String title() {
        return title;
    }

    /** The piece of work that the leader's CPU time is divided by. A cost that is linear in the observers is then flat. */
    public String unit() {
        return unit;
    }
}
