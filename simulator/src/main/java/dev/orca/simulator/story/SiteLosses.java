package dev.orca.simulator.story;

import java.util.List;

/** Writes stories in which two sites fail in turn, while a witness is the last voter. All times are in milliseconds. */
final class SiteLosses {
    private static final List<Action> LOSSES =
            List.of(Action.KILL, Action.CUT_POWER, Action.CUT_POWER, Action.STOP, Action.ISOLATE);
    private static final List<Action> WRITES =
            List.of(Action.SET, Action.COMPARE_AND_SET, Action.CREATE_SEQUENTIAL, Action.GET, Action.SET_LARGE);
    private static final List<Action> RACES =
            List.of(Action.CUT_POWER_IN_WRITE, Action.KILL_IN_WRITE, Action.BREAK_LINK, Action.STALL_DISK, Action.KILL);

    private final Dice dice;
    private final List<Step> steps;

    SiteLosses(Dice dice, List<Step> steps) {
        this.dice = dice;
        this.steps = steps;
    }

    /** Keeps the timing and the mode of that setup. */
    Setup plan(Setup setup) {
        boolean pairs = dice.percent(35);
        List<String> sites = pairs ? List.of("1,2", "3,4") : List.of("1", "2");
        int witness = pairs ? 5 : 3;
        boolean replaces = dice.percent(25);
        int site = dice.between(0, 1);
        int at = dice.between(300, 450);
        add(0, Action.CREATE, "a", "/a");
        for (int left = dice.between(2, 3); left > 0; left--, site = 1 - site) {
            int length = dice.between(250, 900);
            lose(at, sites.get(site), left == 1 && dice.percent(50) ? "ever" : "" + (length + dice.between(-100, 30)));
            for (int writes = dice.between(2, 12); writes > 0; writes--) {
                add(at + dice.between(-20, length), dice.oneOf(WRITES), dice.oneOf(List.of("a", "b", "c")), "/a");
            }
            meddle(at, length, witness, sites.get(1 - site), replaces);
            at += length;
        }
        return setup.with(Knob.SERVERS, witness + (replaces ? sites.get(0).length() / 2 + 1 : 0))
                .with(Knob.VOTERS, witness)
                .with(Knob.WITNESSES, witness)
                .with(Knob.RESERVE_KB, dice.oneOf(1_048_576, 32, 6))
                .with(Knob.STOCK, "none")
                .with(Knob.ZOOKEEPER, "none")
                .with(Knob.WEIGHTS, false)
                .with(Knob.CLIENTS, 3)
                .with(Knob.RECONFIG, replaces)
                .with(Knob.UNTIL_MS, at);
    }

    private void lose(int at, String site, String length) {
        Action loss = dice.oneOf(LOSSES);
        add(at, loss == Action.STOP && length.equals("ever") ? Action.KILL : loss, site, length);
        if (dice.percent(60)) {
            add(at + 1, Action.BREAK_LINK, "all", "");
        }
    }

    /** While one site is down. */
    private void meddle(int at, int length, int witness, String other, boolean replaces) {
        if (dice.percent(30)) {
            add(at + dice.between(0, length), Action.FLOOD_WRITES, "a", "" + dice.between(5, 60));
        }
        if (dice.percent(30)) {
            add(
                    at + dice.between(0, length),
                    dice.oneOf(List.of(Action.KILL, Action.CUT_POWER)),
                    dice.percent(50) ? other : "" + witness,
                    "" + dice.between(1, 80));
        }
        if (dice.percent(15)) {
            int time = at + dice.between(0, length);
            add(time, Action.DAMAGE, "" + witness, dice.oneOf(List.of("log", "snapshot", "snapshot", "side-file")));
            add(time, dice.oneOf(List.of(Action.KILL, Action.CUT_POWER)), "" + witness, "" + dice.between(1, 80));
        }
        if (dice.percent(20)) {
            add(at + length, Action.PURGE, "all", "");
        }
        if (dice.percent(40)) {
            Action race = dice.oneOf(RACES);
            String outage = race.argument() == Argument.NONE ? "" : "" + dice.between(1, 80);
            steps.add(new Step(
                    1000L * at,
                    dice.oneOf(List.of(Cue.LOAN, Cue.LOAN, Cue.EPOCH, Cue.SYNC)),
                    race,
                    dice.percent(70) ? "cued" : "" + witness,
                    outage));
        }
        if (replaces && dice.percent(60)) {
            add(at + dice.between(0, length), Action.RECONFIGURE, other + (witness == 3 ? ",3,4" : ",5,6,7"), "");
        }
    }

    private void add(int atMs, Action action, String who, String what) {
        steps.add(new Step(1000L * atMs, Cue.NOW, action, who, what));
    }
}
