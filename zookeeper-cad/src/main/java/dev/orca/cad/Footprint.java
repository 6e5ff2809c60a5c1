package dev.orca.cad;

import java.util.List;

/** The nodes that a read looks at, or that a change touches. A create or delete touches the parent too. */
public sealed interface Footprint {
    Footprint NOTHING = new Nodes(List.of());
    Footprint EVERYTHING = new Everything();

    static Footprint of(String path) {
        return new Nodes(List.of(path));
    }

    /** Exactly these paths, whether or not a node is there. */
    record Nodes(List<String> paths) implements Footprint {}

    /** For whatever has no short list of paths. */
    record Everything() implements Footprint {}
}
