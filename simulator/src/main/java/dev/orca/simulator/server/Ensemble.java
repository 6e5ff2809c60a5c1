package dev.orca.simulator.server;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import dev.orca.simulator.check.History;
import dev.orca.simulator.check.Oracle;
import dev.orca.simulator.check.Reign;
import dev.orca.simulator.machine.Network;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Names;
import dev.orca.simulator.story.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** The machines of one schedule, and what lies between them. */
public final class Ensemble {
    private final Scene scene;
    private final Network network;
    private final History history;
    private final Oracle oracle;
    private final List<Machine> machines = new ArrayList<>();

    public Ensemble(Scene scene) {
        this.scene = scene;
        this.network = new Network(scene);
        this.history = new History(scene);
        Stream<String> later = scene.story().steps().stream()
                .filter(step -> step.action() == Action.RESTART)
                .map(Step::what);
        this.oracle = new Oracle(
                scene,
                history,
                Stream.concat(Stream.of(scene.setup().text(Knob.MODE)), later)
                        .map(Ensemble::modeNamed)
                        .toList());
        int voters = scene.setup().number(Knob.VOTERS);
        String configuration = configuration(server -> server <= voters, true);
        for (int id = 1; id <= scene.setup().number(Knob.SERVERS); id++) {
            machines.add(new Machine(this, id, configuration));
        }
        oracle.onRevealed(() -> processes().forEach(server -> server.run(server.audit()::checkLease)));
    }

    public static Mode modeNamed(String name) {
        return Mode.preset(name).orElseGet(() -> {
            String[] rules = name.split("\\+", 2);
            return new Mode(Names.parse(WriteRule.class, rules[0]), Names.parse(ReadRule.class, rules[1]));
        });
    }

    /** @param keepAll otherwise only every second server without a vote stays, as an observer */
    public String configuration(IntPredicate votes, boolean keepAll) {
        List<String> lines = new ArrayList<>();
        List<String> voters = new ArrayList<>();
        for (int id = 1; id <= scene.setup().number(Knob.SERVERS); id++) {
            if (votes.test(id) || keepAll || id % 2 == 1) {
                lines.add("server." + id + "=127.0.0." + id + ":2888:3888:"
                        + (votes.test(id) ? "participant" : "observer"));
            }
            if (votes.test(id)) {
                voters.add(Integer.toString(id));
            }
        }
        if (scene.setup().has(Knob.WEIGHTS) && voters.size() > 2) {
            lines.add("group.1=" + String.join(":", voters));
            lines.add("weight." + voters.get(0) + "=2");
            lines.add("weight." + voters.get(voters.size() - 1) + "=0");
        }
        return String.join("\n", lines);
    }

    public Machine machine(long id) {
        return machines.get((int) id - 1);
    }

    public List<Machine> machines() {
        return machines;
    }

    /** Those that have started, paused or not. */
    public List<RunningServer> processes() {
        List<RunningServer> started = new ArrayList<>();
        for (Machine machine : machines) {
            machine.process().filter(RunningServer::hasStarted).ifPresent(started::add);
        }
        return started;
    }

    /** The one that has established the newest epoch, or else any that tries to. */
    public Optional<RunningServer> leader() {
        return processes().stream()
                .filter(RunningServer::leads)
                .max(Comparator.comparingLong(
                        server -> server.audit().reign().map(Reign::epoch).orElse(0L)));
    }

    public Scene scene() {
        return scene;
    }

    public Network network() {
        return network;
    }

    public History history() {
        return history;
    }

    public Oracle oracle() {
        return oracle;
    }
}
