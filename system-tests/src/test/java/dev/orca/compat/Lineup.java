package dev.orca.compat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What server 3, which leads, and the other servers run. Server 2 always runs what the leader does. */
record Lineup(Flavor leader, Flavor others) {
    static final Lineup CAD = of(Mode.CAD);
    static final Lineup ZOOKEEPER = new Lineup(Flavor.ZOOKEEPER, Flavor.ZOOKEEPER);
    static final Lineup ZOOKEEPER_LEADS = new Lineup(Flavor.ZOOKEEPER, Flavor.orca(Mode.CAD));
    static final Lineup ORCA_LEADS = new Lineup(Flavor.orca(Mode.CAD), Flavor.ZOOKEEPER);

    static Lineup of(Mode mode) {
        return new Lineup(Flavor.orca(mode), Flavor.orca(mode));
    }

    /** With {@code -Dcompat.lineups=all}, or a list of names, those instead of the given ones. */
    static List<Lineup> byDefault(Lineup... usual) {
        String wanted = System.getProperty("compat.lineups", "");
        if (wanted.isEmpty()) {
            return List.of(usual);
        }
        List<Lineup> all = new ArrayList<>(Mode.PRESETS.stream().map(Lineup::of).toList());
        all.addAll(List.of(ZOOKEEPER, ZOOKEEPER_LEADS, ORCA_LEADS));
        List<String> names = List.of(wanted.split(","));
        return all.stream()
                .filter(lineup -> wanted.equals("all") || names.contains(lineup.toString()))
                .toList();
    }

    /** The same, for what only an ensemble of Orca servers promises. */
    static List<Lineup> orcaByDefault(Lineup usual) {
        return byDefault(usual).stream()
                .filter(lineup -> lineup.mode().isPresent())
                .toList();
    }

    Flavor flavorOf(int server) {
        return server == 2 || server == 3 ? leader : others;
    }

    /** The mode that comes into force, if all servers run Orca. */
    Optional<Mode> mode() {
        return leader.equals(others) ? leader.mode() : Optional.empty();
    }

    @Override
    public String toString() {
        return leader.equals(others) ? leader.name() : leader + "-leads-" + others;
    }
}
