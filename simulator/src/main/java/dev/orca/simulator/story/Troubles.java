package dev.orca.simulator.story;

import static dev.orca.simulator.story.Action.BREAK_LINK;
import static dev.orca.simulator.story.Action.CUT_POWER;
import static dev.orca.simulator.story.Action.CUT_POWER_IN_WRITE;
import static dev.orca.simulator.story.Action.DAMAGE;
import static dev.orca.simulator.story.Action.FAIL_WRITE;
import static dev.orca.simulator.story.Action.FILL_DISK;
import static dev.orca.simulator.story.Action.HAND_OVER;
import static dev.orca.simulator.story.Action.ISOLATE;
import static dev.orca.simulator.story.Action.KILL;
import static dev.orca.simulator.story.Action.KILL_IN_WRITE;
import static dev.orca.simulator.story.Action.LOSE_SIDE_FILES;
import static dev.orca.simulator.story.Action.MUTE;
import static dev.orca.simulator.story.Action.PAUSE;
import static dev.orca.simulator.story.Action.PRY;
import static dev.orca.simulator.story.Action.PURGE;
import static dev.orca.simulator.story.Action.RECONFIGURE;
import static dev.orca.simulator.story.Action.RESTART;
import static dev.orca.simulator.story.Action.ROLL_BACK;
import static dev.orca.simulator.story.Action.SET_CLOCK;
import static dev.orca.simulator.story.Action.SLOW_LINKS;
import static dev.orca.simulator.story.Action.SPOIL_MEMORY;
import static dev.orca.simulator.story.Action.STALL_DISK;
import static dev.orca.simulator.story.Action.STALL_LOOP;
import static dev.orca.simulator.story.Action.STOP;
import static dev.orca.simulator.story.Action.SUSPEND;
import static dev.orca.simulator.story.Action.WIPE;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the faults of a story. */
final class Troubles {
    private static final List<Action> COMMON = List.of(
            STOP,
            KILL,
            KILL,
            CUT_POWER,
            CUT_POWER,
            CUT_POWER,
            KILL_IN_WRITE,
            CUT_POWER_IN_WRITE,
            STALL_DISK,
            PAUSE,
            SUSPEND,
            ISOLATE,
            ISOLATE,
            MUTE,
            BREAK_LINK,
            SLOW_LINKS,
            RECONFIGURE);
    private static final List<Action> RARE = List.of(
            FAIL_WRITE,
            FILL_DISK,
            STALL_LOOP,
            SET_CLOCK,
            RESTART,
            RESTART,
            HAND_OVER,
            PURGE,
            DAMAGE,
            DAMAGE,
            DAMAGE,
            SPOIL_MEMORY,
            WIPE,
            LOSE_SIDE_FILES,
            ROLL_BACK,
            PRY);
    /** What an ensemble must get over without the server that it strikes, and without an operator. */
    private static final List<Action> LASTING = List.of(CUT_POWER, KILL, PAUSE, ISOLATE, MUTE, STALL_DISK);

    private static final List<Cue> CUES = List.of(Cue.values()).subList(1, Cue.values().length);

    private final Dice dice;
    private final List<Step> steps;
    private final Errands errands;
    private final int servers;
    private final long untilMicros;
    private final List<Action> kinds = new ArrayList<>();

    Troubles(Dice dice, Setup setup, List<Step> steps, Errands errands) {
        this.dice = dice;
        this.steps = steps;
        this.errands = errands;
        this.servers = setup.number(Knob.SERVERS);
        this.untilMicros = 1000L * setup.number(Knob.UNTIL_MS);
        for (int left = dice.between(1, 4); left > 0; left--) {
            kinds.add(dice.oneOf(dice.percent(80) ? COMMON : RARE));
        }
        if (kinds.contains(SUSPEND)) {
            // With one clock standing still and the other set back, nothing could tell that time has passed.
            kinds.replaceAll(kind -> kind == SET_CLOCK ? SUSPEND : kind);
        }
    }

    void plan(int startMs) {
        long at = 1000L * (startMs + dice.between(0, 100));
        while (at < untilMicros) {
            if (dice.percent(60)) {
                errands.flurry(at - dice.nanos(0, 2 * errands.raceMicros()), Cue.NOW);
            }
            strike(dice.oneOf(kinds), at, Cue.NOW);
            at += dice.percent(40) ? dice.between(0, 30_000) : dice.between(30_000, 700_000);
        }
        for (int left = dice.between(0, 3); left > 0; left--) {
            long from = dice.nanos(1000L * startMs, untilMicros - 100_000);
            Cue cue = kinds.contains(RECONFIGURE) && dice.percent(50) ? Cue.RECONFIG : dice.oneOf(CUES);
            if (dice.percent(30)) {
                errands.flurry(from, cue);
            }
            strike(dice.oneOf(kinds), from, cue);
        }
        if (dice.percent(15)) {
            steps.add(
                    new Step(dice.nanos(300_000, untilMicros), Cue.NOW, dice.oneOf(LASTING), victim(Cue.NOW), "ever"));
        }
    }

    /** Turns on what the faults need. */
    Setup fit(Setup setup) {
        Setup fitted = setup.with(Knob.RECONFIG, kinds.contains(RECONFIGURE) || dice.percent(5));
        if (kinds.contains(DAMAGE) || kinds.contains(PURGE)) {
            fitted = fitted.with(Knob.SCRUB_MS, dice.oneOf(300, 3_600_000))
                    .with(Knob.SNAP_COUNT, dice.oneOf(1000, 8, 4));
        }
        return fitted;
    }

    private void strike(Action kind, long at, Cue cue) {
        switch (kind) {
            case KILL, CUT_POWER -> crash(kind, at, cue);
            case ISOLATE, MUTE -> {
                String side = dice.percent(60) ? victim(cue) : some(40);
                steps.add(new Step(at, cue, kind, side, outage()));
                // Without a reset, so much time would pass before the election that few leases would be left.
                if (dice.percent(40)) {
                    steps.add(new Step(at, cue, BREAK_LINK, side, ""));
                }
            }
            case STALL_DISK, BREAK_LINK, PURGE, WIPE, LOSE_SIDE_FILES -> {
                String who = dice.percent(60) ? victim(cue) : some(50);
                steps.add(new Step(at, cue, kind, who, kind.argument() == Argument.NONE ? "" : outage()));
            }
            case DAMAGE -> damage(at, cue);
            case SLOW_LINKS -> steps.add(new Step(at, cue, kind, "all", outage()));
            case SET_CLOCK ->
                steps.add(new Step(at, cue, kind, victim(cue), Integer.toString(dice.between(-5000, 5000))));
            case RECONFIGURE -> steps.add(new Step(at, cue, kind, some(75), ""));
            case HAND_OVER -> steps.add(new Step(at, cue, kind, Integer.toString(dice.between(1, servers)), ""));
            case RESTART -> rollOut(at);
            default ->
                steps.add(new Step(at, cue, kind, victim(cue), kind.argument() == Argument.NONE ? "" : outage()));
        }
    }

    private void crash(Action kind, long at, Cue cue) {
        if (dice.percent(55)) {
            steps.add(new Step(at, cue, kind, victim(cue), outage()));
            return;
        }
        long gap = dice.percent(60) || cue != Cue.NOW ? 0 : dice.between(0, 60_000);
        int share = dice.oneOf(40, 70, 100);
        for (int server = 1; server <= servers; server++) {
            if (dice.percent(share)) {
                steps.add(new Step(at + gap * dice.between(0, 3), cue, kind, Integer.toString(server), outage()));
            }
        }
    }

    /** A running server meets damage only when it reads its files, so most are started again. */
    private void damage(long at, Cue cue) {
        String who = dice.percent(50) ? victim(cue) : some(70);
        steps.add(new Step(at, cue, DAMAGE, who, dice.oneOf(List.of("log", "log", "log", "snapshot", "side-file"))));
        if (dice.percent(70)) {
            steps.add(new Step(
                    at, cue, dice.oneOf(List.of(STOP, KILL, CUT_POWER)), dice.percent(30) ? "all" : who, outage()));
        }
    }

    /** A rolling restart that waits for nothing, and that the end of the faults may leave half done. */
    private void rollOut(long start) {
        String mode = dice.oneOf(Author.MODES);
        int first = dice.between(0, servers - 1);
        long at = start;
        for (int i = 0; i < servers && at < untilMicros; i++) {
            steps.add(new Step(at, Cue.NOW, RESTART, Integer.toString(1 + (first + i) % servers), mode));
            at += dice.between(20_000, 250_000);
        }
    }

    private String victim(Cue cue) {
        if (cue != Cue.NOW && dice.percent(60)) {
            return "cued";
        }
        return dice.percent(40) ? "leader" : Integer.toString(dice.between(1, servers));
    }

    private String some(int percent) {
        int certain = dice.between(1, servers);
        return IntStream.rangeClosed(1, servers)
                .filter(server -> server == certain || dice.percent(percent))
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(","));
    }

    private String outage() {
        return Integer.toString(dice.percent(40) ? dice.between(1, 80) : dice.between(80, 1200));
    }
}
