package dev.orca.simulator.machine;

import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Step;
import java.util.List;

/** One machine's two clocks. */
public final class MachineClock {
    private static final List<Double> RATES = List.of(0.9, 0.9, 1.0, 1.12, 1.12);
    private static final long FIRST_WALL_MILLIS = 1_700_000_000_000L;

    private final Scene scene;
    private final double rate;
    private final long offset;
    private long wallOffsetMillis;
    private long suspendedBefore;
    private long suspendStart;
    private long suspendEnd;

    public MachineClock(Scene scene, Dice dice) {
        this.scene = scene;
        this.rate = scene.setup().has(Knob.DRIFT) ? dice.oneOf(RATES) : 1;
        this.offset = dice.nanosBetweenMs(100_000, 1_000_000);
        this.wallOffsetMillis = FIRST_WALL_MILLIS + dice.between(0, 10_000);
    }

    public long nanos() {
        long now = scene.now();
        return offset + (long) ((now - suspendedBefore - (Math.min(now, suspendEnd) - suspendStart)) * rate);
    }

    public long wallMillis() {
        return wallOffsetMillis + (long) (scene.now() * rate) / Dice.MS;
    }

    /** How long the monotonic clock takes to advance by so much, unless it is suspended. */
    long trueNanos(long clockNanos) {
        return (long) (Math.min(clockNanos, Step.FOREVER) / rate) + 1;
    }

    public void setWall(long byMillis) {
        wallOffsetMillis += byMillis;
    }

    /** In the place of what is left of an earlier suspend. */
    public void suspendUntil(long time) {
        suspendedBefore += Math.min(scene.now(), suspendEnd) - suspendStart;
        suspendStart = scene.now();
        suspendEnd = time;
    }

    public boolean suspended() {
        return scene.now() < suspendEnd;
    }
}
