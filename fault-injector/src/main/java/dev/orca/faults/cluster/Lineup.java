package dev.orca.faults.cluster;

import dev.orca.ensemble.Flavor;
import dev.orca.faults.Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the servers run, where that is not simply this build.
 *
 * @param release the unpacked distribution that Orca's servers start from
 * @param upgrade whether each of them runs this build from its first restart on
 * @param witnesses how many of the voters, the last ones, hold no tree
 * @param observers how many there are beside the voters, with the numbers after theirs
 * @param upstream the voters and observers that run unpatched ZooKeeper
 */
public record Lineup(Optional<Path> release, boolean upgrade, int witnesses, int observers, List<Integer> upstream) {
    public static final Lineup THIS_BUILD = new Lineup(Optional.empty(), false, 0, 0, List.of());

    /** The options of {@code run} that give this lineup. */
    public List<String> options() {
        List<String> words = new ArrayList<>();
        release.ifPresent(folder -> words.addAll(List.of("--release", folder.toString())));
        if (upgrade) {
            words.add("--upgrade");
        }
        if (witnesses > 0) {
            words.addAll(List.of("--witnesses", Integer.toString(witnesses)));
        }
        if (observers > 0) {
            words.addAll(List.of("--observers", Integer.toString(observers)));
        }
        upstream.forEach(server -> words.addAll(List.of("--upstream", server.toString())));
        return words;
    }

    Flavor firstFlavor(Target target) {
        if (target.upstream()) {
            return target.equals(Target.NO_SYNC) ? Flavor.ZOOKEEPER_NOSYNC : Flavor.ZOOKEEPER;
        }
        return release.map(folder -> Flavor.release(target.mode(), folder)).orElse(Flavor.orca(target.mode()));
    }
}
