package dev.orca.cad;

import java.util.List;
import java.util.Optional;

/** A write rule and a read rule. Five pairs have a name of their own. */
public record Mode(WriteRule writes, ReadRule reads) {
    public static final Mode STOCK = new Mode(WriteRule.DISK, ReadRule.LOCAL);
    public static final Mode CAD = new Mode(WriteRule.MEMORY, ReadRule.ACTIVE_SET);
    public static final Mode CAD_ASYNC = new Mode(WriteRule.LEADER, ReadRule.ACTIVE_SET);
    public static final Mode SAUCR = new Mode(WriteRule.SAUCR, ReadRule.LOCAL);
    public static final Mode LINEARIZABLE = new Mode(WriteRule.SAUCR, ReadRule.ACTIVE_SET);

    public static final List<Mode> PRESETS = List.of(STOCK, CAD, CAD_ASYNC, SAUCR, LINEARIZABLE);
    private static final List<String> PRESET_NAMES = List.of("stock", "cad", "cad-async", "saucr", "linearizable");

    public static Optional<Mode> preset(String name) {
        int index = PRESET_NAMES.indexOf(name);
        return index < 0 ? Optional.empty() : Optional.of(PRESETS.get(index));
    }

    /** The preset's name, or both rules, as in {@code disk+active-set}. */
    public String name() {
        int index = PRESETS.indexOf(this);
        return index < 0 ? writes.configName() + "+" + reads.configName() : PRESET_NAMES.get(index);
    }

    /** Whether a client can read a write that is then lost: the papers' weak baselines. */
    public boolean weak() {
        return writes.acknowledgesEarly() && reads == ReadRule.LOCAL;
    }

    public boolean leased() {
        return reads == ReadRule.ACTIVE_SET;
    }
}
