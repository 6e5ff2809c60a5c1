package dev.orca.simulator.story;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Writes the story of a seed. Each uses only a few kinds of fault and request, so that it can go deep in those. */
public final class Author {
    /** Every pair of rules, and the presets with a promise beyond ZooKeeper's several times over. */
    static final List<String> MODES = List.of(
            "stock",
            "stock",
            "disk+active-set",
            "memory+local",
            "leader+local",
            "saucr",
            "saucr",
            "cad",
            "cad",
            "cad",
            "cad-async",
            "cad-async",
            "linearizable",
            "linearizable",
            "linearizable",
            "linearizable");

    /** Time for the first election, and for fast mode to start. */
    private static final int FAULTS_START_MS = 250;

    private final Dice dice;
    private final Dice searchDice;
    private final Dice witnessDice;
    private final boolean hasWitnesses;
    private final List<Step> steps = new ArrayList<>();

    private Author(long seed, int witnessPercent) {
        witnessDice = new Dice(seed, "witnesses");
        hasWitnesses = witnessDice.percent(witnessPercent);
        dice = new Dice(seed, "author");
        searchDice = new Dice(seed, "searches");
    }

    public static Story write(long seed) {
        return write(seed, 15);
    }

    public static Story writeWithWitnesses(long seed) {
        return write(seed, 100);
    }

    private static Story write(long seed, int witnessPercent) {
        Author author = new Author(seed, witnessPercent);
        Setup setup = author.plot(author.timing(author.ensemble()));
        author.steps.sort(Comparator.comparingLong(Step::atMicros));
        return new Story(seed, setup, author.steps);
    }

    private Setup ensemble() {
        int voters = dice.oneOf(3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 4, 4, 5, 5, 5, dice.between(1, 7));
        voters = hasWitnesses ? witnessDice.oneOf(3, 3, 3, 3, 3, 3, 4, 5, 5, 5) : voters;
        int servers = Math.min(7, voters + dice.oneOf(0, 0, 0, 0, 0, 0, 1, dice.between(1, 2)));
        String mode = dice.oneOf(MODES);
        Setup setup = Setup.PLAIN
                .with(Knob.SERVERS, servers)
                .with(Knob.VOTERS, voters)
                .with(Knob.MODE, mode)
                .with(Knob.CLIENTS, Math.max(2, Math.min(4, servers)))
                .with(Knob.LOOPS, dice.oneOf(1, 1, 2))
                .with(Knob.RUN_DIR, dice.percent(92))
                .with(Knob.GZIP, dice.percent(1))
                .with(Knob.GOSSIP, dice.percent(40));
        if (dice.percent(servers > voters ? 40 : 12)) {
            // Often an observer, which does not hold the voters' write rule back.
            int odd = dice.percent(50) ? servers : dice.between(1, servers);
            setup = setup.with(dice.percent(50) ? Knob.STOCK : Knob.ZOOKEEPER, odd);
        }
        return setup.with(Knob.WEIGHTS, voters >= 4 && dice.percent(8));
    }

    private Setup timing(Setup ensemble) {
        return ensemble.with(Knob.LEASE_MS, dice.oneOf(200, 200, 200, 400))
                .with(Knob.LINK_MICROS, dice.oneOf(200, 200, 2000, 8000))
                .with(Knob.DISK_MICROS, dice.oneOf(500, 500, 3000, 10_000))
                .with(Knob.WAKE_MICROS, dice.oneOf(1, 1, 100, 1500))
                .with(Knob.FLUSH_MS, dice.oneOf(10, 100, 3_600_000))
                .with(Knob.TICK_MS, dice.oneOf(100, 200, 200))
                .with(Knob.SYNC_LIMIT, dice.oneOf(2, 2, 5))
                .with(Knob.SESSION_MS, dice.oneOf(700, 1500, 4000))
                .with(Knob.SNAP_COUNT, dice.oneOf(1000, 1000, 1000, 30, 8))
                .with(Knob.BACKLOG_KB, dice.oneOf(65_536, 65_536, 2))
                .with(Knob.SOCKET_BYTES, dice.oneOf(65_536, 65_536, 600))
                .with(Knob.OUTSTANDING_LIMIT, dice.oneOf(1000, 1000, 1000, 8))
                .with(Knob.DRIFT, dice.percent(60))
                .with(Knob.UNTIL_MS, FAULTS_START_MS + dice.between(400, dice.percent(85) ? 900 : 2500));
    }

    private Setup plot(Setup setup) {
        if (hasWitnesses && witnessDice.percent(20)) {
            return new SiteLosses(dice, steps).plan(setup);
        }
        if (dice.percent(8)) {
            return withWitnesses(new Ambushes(dice, steps).plan(setup));
        }
        Errands errands = new Errands(dice, setup, steps);
        Troubles troubles = new Troubles(dice, setup, steps, errands);
        errands.plan();
        troubles.plan(dice.percent(5) ? 0 : FAULTS_START_MS);
        Setup fitted = troubles.fit(setup);
        if (searchDice.percent(12)) {
            new Searches(searchDice, fitted, steps).plan();
        }
        return withWitnesses(fitted);
    }

    /** Server 1 may count double, so it is none, and the data voters stay a quorum. */
    private Setup withWitnesses(Setup setup) {
        if (!hasWitnesses) {
            return setup;
        }
        int voters = Math.max(3, setup.number(Knob.VOTERS));
        int servers = Math.max(voters, setup.number(Knob.SERVERS));
        Set<Integer> witnesses = new TreeSet<>(Set.of(witnessDice.between(2, voters)));
        if (voters == 5 && !setup.has(Knob.WEIGHTS) && witnessDice.percent(25)) {
            witnesses.add(witnessDice.between(1, voters));
        }
        if (servers > voters && witnessDice.percent(30)) {
            witnesses.add(servers);
        }
        return setup.with(Knob.VOTERS, voters)
                .with(Knob.SERVERS, servers)
                .with(
                        Knob.ZOOKEEPER,
                        witnesses.stream().anyMatch(id -> setup.lists(Knob.ZOOKEEPER, id))
                                ? "none"
                                : setup.text(Knob.ZOOKEEPER))
                .with(Knob.WITNESSES, witnesses.stream().map(String::valueOf).collect(Collectors.joining(",")))
                .with(Knob.RESERVE_KB, witnessDice.oneOf(1_048_576, 1_048_576, 32, 6));
    }
}
