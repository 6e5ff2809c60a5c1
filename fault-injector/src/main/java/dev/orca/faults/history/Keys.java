package dev.orca.faults.history;

/** How the keys of some workloads begin, which tells a checker whose operations it has before it. */
public final class Keys {
    public static final String RECIPE = "curator-";
    public static final String MOVER = "mover";
    public static final String LEDGER = "ledger";

    private Keys() {}
}
