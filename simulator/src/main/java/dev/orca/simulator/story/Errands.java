package dev.orca.simulator.story;

import static dev.orca.simulator.story.Action.CLOSE;
import static dev.orca.simulator.story.Action.COMPARE_AND_SET;
import static dev.orca.simulator.story.Action.COUNT;
import static dev.orca.simulator.story.Action.CREATE;
import static dev.orca.simulator.story.Action.CREATE_CONTAINER;
import static dev.orca.simulator.story.Action.CREATE_EPHEMERAL;
import static dev.orca.simulator.story.Action.CREATE_SEQUENTIAL;
import static dev.orca.simulator.story.Action.DELETE;
import static dev.orca.simulator.story.Action.EXISTS;
import static dev.orca.simulator.story.Action.FLOOD_READS;
import static dev.orca.simulator.story.Action.FLOOD_WRITES;
import static dev.orca.simulator.story.Action.GET;
import static dev.orca.simulator.story.Action.GET_ACL;
import static dev.orca.simulator.story.Action.LIST;
import static dev.orca.simulator.story.Action.LOCK;
import static dev.orca.simulator.story.Action.MOVE;
import static dev.orca.simulator.story.Action.MULTI;
import static dev.orca.simulator.story.Action.MULTI_READ;
import static dev.orca.simulator.story.Action.READ_SLOWLY;
import static dev.orca.simulator.story.Action.SET;
import static dev.orca.simulator.story.Action.SET_ACL;
import static dev.orca.simulator.story.Action.SET_LARGE;
import static dev.orca.simulator.story.Action.SYNC;
import static dev.orca.simulator.story.Action.VANISH;
import static dev.orca.simulator.story.Action.WATCH;
import static dev.orca.simulator.story.Action.WATCH_CHILDREN;

import java.util.ArrayList;
import java.util.List;

/** Writes what the clients do. They come in flurries, since only requests that are close in time can race. */
final class Errands {
    private static final List<Action> STAPLES = List.of(GET, GET, GET, SET, SET, SET, COMPARE_AND_SET, SYNC);
    private static final List<List<Action>> EXTRAS = List.of(
            List.of(CREATE, CREATE, DELETE, EXISTS, LIST, COUNT),
            List.of(CREATE_EPHEMERAL, CREATE_SEQUENTIAL, DELETE, LIST, CLOSE, VANISH),
            List.of(CREATE_CONTAINER, CREATE, CREATE, DELETE, DELETE, EXISTS),
            List.of(SET_ACL, SET_ACL, GET_ACL, CREATE),
            List.of(MULTI, MULTI, MULTI_READ),
            List.of(WATCH, WATCH, WATCH_CHILDREN, CREATE, DELETE, MOVE),
            List.of(LOCK, LOCK, MOVE),
            List.of(MOVE, MOVE),
            List.of(SET_LARGE, MULTI_READ));
    private static final List<String> PATHS = List.of("/a", "/a", "/a", "/b");
    private static final List<String> COMING_AND_GOING = List.of("/a/x", "/a/y", "/b", "/c", "/c/x", "/c/x");

    private final Dice dice;
    private final List<Step> steps;
    private final int clients;
    private final long untilMicros;
    private final long raceMicros;
    private final List<Action> kinds = new ArrayList<>(STAPLES);

    Errands(Dice dice, Setup setup, List<Step> steps) {
        this.dice = dice;
        this.steps = steps;
        this.clients = setup.number(Knob.CLIENTS);
        this.untilMicros = 1000L * setup.number(Knob.UNTIL_MS);
        this.raceMicros = 2L * setup.number(Knob.LINK_MICROS) + setup.number(Knob.DISK_MICROS);
        for (int left = dice.between(0, 2); left > 0; left--) {
            kinds.addAll(dice.oneOf(EXTRAS));
        }
    }

    void plan() {
        steps.add(new Step(0, Cue.NOW, CREATE, "a", "/a"));
        steps.add(new Step(0, Cue.NOW, CREATE, "b", "/b"));
        for (long at = dice.between(50_000, 200_000); at < untilMicros; at += dice.between(20_000, 300_000)) {
            flurry(at, Cue.NOW);
        }
        if (dice.percent(6)) {
            steps.add(new Step(anyTime(), Cue.NOW, FLOOD_WRITES, anyClient(), Integer.toString(dice.between(10, 80))));
        }
        if (dice.percent(3)) {
            String reader = anyClient();
            long at = dice.between(100_000, 300_000);
            steps.add(new Step(at, Cue.NOW, SET_LARGE, reader, "/a"));
            steps.add(new Step(at, Cue.NOW, READ_SLOWLY, reader, Integer.toString(dice.between(100, 2500))));
            steps.add(new Step(at, Cue.NOW, FLOOD_READS, reader, Integer.toString(dice.between(5, 80))));
        }
    }

    /** A few requests from this moment on, within a few round trips and flushes. */
    void flurry(long atMicros, Cue cue) {
        for (int left = dice.between(1, 5); left > 0; left--) {
            Action action = dice.oneOf(kinds);
            long at = Math.max(0, cue == Cue.NOW ? atMicros + dice.nanos(0, raceMicros) : atMicros);
            steps.add(new Step(at, cue, action, anyClient(), argumentOf(action)));
        }
    }

    long raceMicros() {
        return raceMicros;
    }

    private String argumentOf(Action action) {
        return switch (action) {
            case LOCK -> Integer.toString(dice.between(0, 300));
            case VANISH -> Integer.toString(dice.between(50, 2000));
            case CREATE_CONTAINER -> "/c";
            case CREATE_SEQUENTIAL -> "/a/n";
            case CREATE, CREATE_EPHEMERAL, DELETE, EXISTS -> dice.oneOf(COMING_AND_GOING);
            case WATCH, GET_ACL -> dice.oneOf(dice.percent(60) ? PATHS : COMING_AND_GOING);
            default -> action.argument() == Argument.PATH ? dice.oneOf(PATHS) : "";
        };
    }

    private long anyTime() {
        return dice.nanos(0, untilMicros);
    }

    private String anyClient() {
        return String.valueOf((char) ('a' + dice.between(0, clients - 1)));
    }
}
