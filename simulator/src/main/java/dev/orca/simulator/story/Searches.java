package dev.orca.simulator.story;

import static dev.orca.simulator.story.Action.CREATE;
import static dev.orca.simulator.story.Action.CREATE_EPHEMERAL;
import static dev.orca.simulator.story.Action.CREATE_JSON;
import static dev.orca.simulator.story.Action.DECLARE_INDEX;
import static dev.orca.simulator.story.Action.DELETE;
import static dev.orca.simulator.story.Action.HIDE;
import static dev.orca.simulator.story.Action.QUERY;
import static dev.orca.simulator.story.Action.SET_ACL;
import static dev.orca.simulator.story.Action.SET_JSON;
import static dev.orca.simulator.story.Action.SET_LARGE;
import static dev.orca.simulator.story.Action.WATCH_QUERY;

import java.util.ArrayList;
import java.util.List;

/** Adds queries to a story, with the children that they select from and the indexes that serve them. */
public final class Searches {
    /** The znode that all queries ask about. */
    public static final String PARENT = "/q";

    private static final List<String> NAMES = List.of("a", "ab", "b", "ba", "bb", "c", "d", "e", "f");
    private static final List<String> FIELDS = List.of("s", "s", "s", "o.n");
    private static final List<String> COMMON_VALUES = List.of("{\"s\":\"on\"}", "{\"s\":\"off\"}");
    private static final List<String> ODD_VALUES = List.of(
            "{\"s\":\"on\",\"o\":{\"n\":5}}",
            "{\"o\":{\"n\":5.0},\"s\":\"off\"}",
            "{\"o\":{\"n\":\"5\"},\"s\":true}",
            "{\"o\":{\"n\":6,\"s\":\"on\"}}",
            "{\"s\":[\"on\"],\"o\":5}",
            "{\"s\":\"on\"}}",
            "on");
    private static final List<String> CONDITIONS =
            List.of("s:on", "s:on", "s:on", "s:on", "s:off", "s:true", "o.n:5", "o.n:5.0", "s:on&where=o.n:5");
    private static final List<String> MALFORMED = List.of("colour=red", "limit=0", "where=s");
    private static final List<Action> CHANGES = List.of(
            SET_JSON,
            SET_JSON,
            SET_JSON,
            SET_JSON,
            SET_JSON,
            CREATE_JSON,
            CREATE_JSON,
            DELETE,
            HIDE,
            SET_ACL,
            SET_LARGE,
            CREATE_EPHEMERAL);

    private final Dice dice;
    private final Setup setup;
    private final List<Step> steps;

    Searches(Dice dice, Setup setup, List<Step> steps) {
        this.dice = dice;
        this.setup = setup;
        this.steps = steps;
    }

    void plan() {
        List<Step> others = List.copyOf(steps);
        furnish();
        long untilMicros = 1000L * setup.number(Knob.UNTIL_MS);
        for (long at = dice.between(100_000, 250_000); at < untilMicros; at += dice.between(30_000, 300_000)) {
            flurry(at, Cue.NOW);
        }
        for (Step step : others) {
            if (step.action().isFault() && dice.percent(40)) {
                flurry(step.atMicros() - dice.nanos(0, raceMicros()), step.cue());
            }
        }
    }

    /** One client does it all, so that it happens in this order. */
    private void furnish() {
        steps.add(new Step(0, Cue.NOW, CREATE, "a", PARENT));
        int hidden = dice.oneOf(0, 25, 25, 60);
        for (String name : NAMES) {
            if (dice.percent(75)) {
                steps.add(new Step(0, Cue.NOW, CREATE_JSON, "a", PARENT + "/" + name + " " + anyValue()));
                if (dice.percent(hidden)) {
                    steps.add(new Step(0, Cue.NOW, HIDE, "a", PARENT + "/" + name));
                }
            }
        }
        for (int left = dice.oneOf(0, 1, 1, 1, 2); left > 0; left--) {
            steps.add(new Step(0, Cue.NOW, DECLARE_INDEX, "a", anyIndex()));
        }
    }

    private void flurry(long atMicros, Cue cue) {
        for (int left = dice.between(2, 7); left > 0; left--) {
            long at = Math.max(0, atMicros + dice.nanos(0, 2 * raceMicros()));
            String client = String.valueOf((char) ('a' + dice.between(0, setup.number(Knob.CLIENTS) - 1)));
            steps.add(anyStep(at, cue, client));
        }
    }

    private Step anyStep(long at, Cue cue, String client) {
        if (dice.percent(50)) {
            return new Step(at, cue, dice.percent(4) ? WATCH_QUERY : QUERY, client, anyTerms(dice));
        } else if (dice.percent(5)) {
            return new Step(at, cue, DECLARE_INDEX, client, anyIndex());
        } else if (dice.percent(2)) {
            return new Step(at, cue, dice.oneOf(List.of(HIDE, SET_ACL)), client, PARENT);
        }
        Action change = dice.oneOf(CHANGES);
        String value = change.argument() == Argument.JSON ? " " + anyValue() : "";
        return new Step(at, cue, change, client, PARENT + "/" + dice.oneOf(NAMES) + value);
    }

    public static String anyTerms(Dice dice) {
        List<String> terms = new ArrayList<>();
        if (dice.percent(75)) {
            terms.add("where=" + dice.oneOf(CONDITIONS));
        }
        if (dice.percent(15)) {
            terms.add("prefix=" + dice.oneOf(NAMES));
        }
        if (dice.percent(15)) {
            terms.add("after=" + dice.oneOf(NAMES) + (dice.percent(30) ? "a" : ""));
        }
        if (dice.percent(25)) {
            terms.add("with=" + dice.oneOf(List.of("data", "data", "stat", "data,stat")));
        }
        terms.add(dice.percent(3) ? dice.oneOf(MALFORMED) : "limit=" + dice.oneOf(1, 2, 3, 100, 100));
        return String.join("&", terms);
    }

    private String anyValue() {
        return dice.oneOf(dice.percent(70) ? COMMON_VALUES : ODD_VALUES);
    }

    /** Now and then its field is malformed. */
    private String anyIndex() {
        String field = dice.percent(5) ? "s..n" : dice.oneOf(FIELDS);
        int servers = setup.number(Knob.SERVERS);
        return field + (dice.percent(70) ? "" : " on " + dice.between(1, servers) + "," + dice.between(1, servers));
    }

    private long raceMicros() {
        return 2L * setup.number(Knob.LINK_MICROS) + setup.number(Knob.DISK_MICROS);
    }
}
