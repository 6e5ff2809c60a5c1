package dev.orca.simulator.story;

import static dev.orca.simulator.story.Action.BREAK_LINK;
import static dev.orca.simulator.story.Action.CREATE;
import static dev.orca.simulator.story.Action.CREATE_SEQUENTIAL;
import static dev.orca.simulator.story.Action.CUT_POWER;
import static dev.orca.simulator.story.Action.FLOOD_READS;
import static dev.orca.simulator.story.Action.FLOOD_WRITES;
import static dev.orca.simulator.story.Action.GET;
import static dev.orca.simulator.story.Action.ISOLATE;
import static dev.orca.simulator.story.Action.KILL_IN_WRITE;
import static dev.orca.simulator.story.Action.MOVE;
import static dev.orca.simulator.story.Action.PAUSE;
import static dev.orca.simulator.story.Action.READ_SLOWLY;
import static dev.orca.simulator.story.Action.RECONFIGURE;
import static dev.orca.simulator.story.Action.SET;
import static dev.orca.simulator.story.Action.SET_LARGE;
import static dev.orca.simulator.story.Action.STALL_DISK;
import static dev.orca.simulator.story.Action.WIPE;

import java.util.List;
import java.util.function.UnaryOperator;

/** Writes stories whose faults must come in an order that chance would seldom find. All times are in milliseconds. */
final class Ambushes {
    private final Dice dice;
    private final List<Step> steps;

    Ambushes(Dice dice, List<Step> steps) {
        this.dice = dice;
        this.steps = steps;
    }

    /** Keeps the timing of that setup, as far as the story allows. */
    Setup plan(Setup setup) {
        add(0, CREATE, "a", "/a");
        add(0, CREATE, "b", "/b");
        List<UnaryOperator<Setup>> ambushes = List.of(
                this::powerCutInReconfig,
                this::killBeforeFsync,
                this::acknowledgementsOfTheGone,
                this::leaderKeepsAMinority,
                this::followersLeaveInTurn,
                this::snapshotUnderLoad,
                this::emptiedServerMeetsALaggard,
                this::readerOutlastsItsTimeout,
                this::handoversUnderLoad,
                this::handoversUnderLoad,
                this::moveDuringAHandover);
        return dice.oneOf(ambushes)
                .apply(setup.with(Knob.STOCK, "none")
                        .with(Knob.ZOOKEEPER, "none")
                        .with(Knob.WEIGHTS, false)
                        .with(Knob.CLIENTS, 3)
                        .with(Knob.UNTIL_MS, 1200));
    }

    private Setup powerCutInReconfig(Setup setup) {
        add(390, SET, "a", "/a");
        add(400, RECONFIGURE, dice.oneOf(List.of("1,2", "2,3", "1,2,3,4")), "");
        steps.add(new Step(399_000, Cue.RECONFIG, CUT_POWER, dice.oneOf(List.of("all", "1,2", "2,3")), "50"));
        return voters(setup, 3)
                .with(Knob.MODE, dice.oneOf(List.of("saucr", "linearizable")))
                .with(Knob.SERVERS, 4)
                .with(Knob.RECONFIG, true)
                .with(Knob.FLUSH_MS, 3_600_000);
    }

    private Setup killBeforeFsync(Setup setup) {
        add(400, KILL_IN_WRITE, "all", dice.between(1, 80));
        add(400, FLOOD_WRITES, "a", dice.between(1, 5));
        add(dice.between(500, 900), CUT_POWER, "all", dice.between(1, 80));
        return voters(setup, dice.between(1, 3));
    }

    /** The first follower acknowledges what the others cannot store yet, and its next sync takes that from it. */
    private Setup acknowledgementsOfTheGone(Setup setup) {
        add(400, STALL_DISK, "2,3,4", dice.between(100, 300));
        add(405, SET, "a", "/a");
        add(405, SET, "b", "/b");
        add(dice.between(420, 450), dice.oneOf(List.of(BREAK_LINK, BREAK_LINK, CUT_POWER)), "1", dice.between(1, 80));
        steps.add(new Step(420_000, Cue.SYNC, dice.oneOf(List.of(STALL_DISK, PAUSE)), "cued", "400"));
        add(dice.between(450, 700), STALL_DISK, "3,4", 300);
        add(dice.between(450, 700), SET, "c", "/a");
        return voters(setup, dice.oneOf(4, 5));
    }

    /** So long after the last write, grants run for a whole lease. */
    private Setup leaderKeepsAMinority(Setup setup) {
        int at = dice.between(1300, 1400);
        add(at, ISOLATE, "4,5", 700);
        add(at + dice.oneOf(0, 0, dice.between(0, 150)), BREAK_LINK, "1,2,3", "");
        return leases(voters(setup, 5), at).with(Knob.LEASE_MS, 200).with(Knob.UNTIL_MS, 2000);
    }

    /** The next leader has left the old one long before the follower that kept the old one's lease alive. */
    private Setup followersLeaveInTurn(Setup setup) {
        int at = dice.between(700, 800);
        add(300, ISOLATE, "2", at - 300);
        add(300, BREAK_LINK, "2", "");
        add(at, ISOLATE, "3", 400);
        add(at, BREAK_LINK, "1", "");
        return leases(voters(setup, 3), at);
    }

    private Setup leases(Setup setup, int fromMs) {
        for (int at = fromMs + 10; at < fromMs + 400; at += dice.between(20, 60)) {
            add(at, dice.oneOf(List.of(SET, SET, GET, MOVE)), dice.oneOf(List.of("a", "b", "c")), "/a");
        }
        return setup.with(Knob.MODE, dice.oneOf(List.of("cad", "linearizable"))).with(Knob.SYNC_LIMIT, 5);
    }

    private Setup snapshotUnderLoad(Setup setup) {
        add(250, FLOOD_WRITES, "a", 40);
        add(300, Action.PURGE, "all", "");
        add(350, WIPE, "1", 20);
        for (int at = 370; at < 520; at += dice.between(2, 12)) {
            add(at, dice.oneOf(List.of(CREATE_SEQUENTIAL, Action.MULTI)), dice.oneOf(List.of("b", "c")), "/a");
        }
        return voters(setup, 3).with(Knob.SNAP_COUNT, 4).with(Knob.DISK_MICROS, 10_000);
    }

    /** Between them they lack a write, and the one server that has it is away. */
    private Setup emptiedServerMeetsALaggard(Setup setup) {
        int at = dice.between(500, 700);
        add(300, Action.STOP, "2", at - 300);
        add(400, Action.COMPARE_AND_SET, "a", "/a");
        add(at, WIPE, "1", dice.between(1, 80));
        add(at, dice.oneOf(List.of(Action.KILL, ISOLATE)), "3", 2500);
        return voters(setup, 3).with(Knob.UNTIL_MS, 2400);
    }

    private Setup readerOutlastsItsTimeout(Setup setup) {
        add(200, SET_LARGE, "a", "/a");
        add(250, READ_SLOWLY, "a", 2500);
        add(250, FLOOD_READS, "a", dice.between(4, dice.oneOf(12, 80)));
        return voters(setup, 3)
                .with(Knob.SOCKET_BYTES, 600)
                .with(Knob.SESSION_MS, 700)
                .with(Knob.UNTIL_MS, 2800);
    }

    /** Some server is late for each new epoch, so that its clients' watches miss the first writes. */
    private Setup handoversUnderLoad(Setup setup) {
        List<String> clients = List.of("a", "b", "c");
        List<Action> requests = List.of(SET, SET, GET, Action.WATCH, Action.WATCH_CHILDREN, CREATE_SEQUENTIAL);
        List<Action> delays = List.of(PAUSE, STALL_DISK, Action.STALL_LOOP, ISOLATE);
        for (int at = 400; at < 1100; at += dice.between(60, 400)) {
            add(at, Action.HAND_OVER, anyOfThree(), "");
            steps.add(new Step(1000L * at, Cue.ROLE_END, dice.oneOf(delays), anyOfThree(), "" + dice.between(1, 150)));
            for (int left = dice.between(5, 25); left > 0; left--) {
                add(at + dice.between(-30, 100), dice.oneOf(requests), dice.oneOf(clients), "/a");
            }
        }
        return voters(setup, 3);
    }

    /** The client's last write reaches its old server only when that holds it, and the connection stays half open. */
    private Setup moveDuringAHandover(Setup setup) {
        add(400, Action.HAND_OVER, anyOfThree(), "");
        for (String client : List.of("a", "b", "c")) {
            long at = 400_000L + dice.between(0, dice.oneOf(1000, 20_000));
            steps.add(new Step(at, Cue.NOW, SET, client, "/a"));
            steps.add(new Step(at + dice.between(1, 2000), Cue.NOW, Action.VANISH, client, "1"));
        }
        steps.add(new Step(400_000, Cue.ROLE_END, PAUSE, anyOfThree(), "" + dice.between(1, 400)));
        add(dice.between(420, 600), Action.HAND_OVER, anyOfThree(), "");
        return voters(setup, 3);
    }

    private String anyOfThree() {
        return Integer.toString(dice.between(1, 3));
    }

    private static Setup voters(Setup setup, int voters) {
        return setup.with(Knob.SERVERS, voters).with(Knob.VOTERS, voters);
    }

    private void add(int atMs, Action action, String who, Object what) {
        String argument = action.argument() == Argument.NONE ? "" : what.toString();
        steps.add(new Step(1000L * atMs, Cue.NOW, action, who, argument));
    }
}
