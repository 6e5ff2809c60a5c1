package dev.orca.ensemble;

import dev.orca.agent.Hook;
import java.util.EnumSet;
import java.util.Set;

/**
 * A kind of fault that must be {@linkplain EnsembleBuilder#allow allowed} before the servers start, because it has a
 * cost even while unused. Stopping, killing and pausing need no such notice.
 */
public enum Fault {
    /** {@link Disk#setFsyncDelay}. Cheap enough for benchmarks. */
    SLOW_DISK,
    /** {@link Disk#fail} and {@link Disk#fill}. */
    DISK_ERRORS,
    /** {@link Disk#freeze}. */
    FROZEN_DISK,
    /** {@link Server#powerCut}, simulated by recording what each fsync covers in place of making it. */
    POWER_CUT,
    /** {@link Server#powerCut}, done by the kernel on a loop-mounted ext4 image. Needs root. */
    KERNEL_POWER_CUT,
    /** {@link Server#setClockRate} and {@link Server#suspend}. */
    CLOCK,
    /** {@link Ensemble#network}. Traffic between servers then passes through this JVM. */
    NETWORK;

    /** Whether this machine and user can inject it. */
    public boolean isAvailable() {
        return switch (this) {
            case KERNEL_POWER_CUT -> Ext4Volume.isAvailable();
            case POWER_CUT -> "Linux".equals(System.getProperty("os.name"));
            default -> true;
        };
    }

    Set<Hook> hooks() {
        return switch (this) {
            case SLOW_DISK -> EnumSet.of(Hook.FORCE);
            case DISK_ERRORS, FROZEN_DISK -> EnumSet.of(Hook.FORCE, Hook.WRITE);
            case POWER_CUT -> EnumSet.of(Hook.FORCE, Hook.DURABLE_IMAGE);
            case KERNEL_POWER_CUT -> EnumSet.noneOf(Hook.class);
            case CLOCK -> EnumSet.of(Hook.CLOCK);
            case NETWORK -> EnumSet.of(Hook.CONNECT);
        };
    }

    EnsembleException notAllowed() {
        return new EnsembleException("this needs an ensemble that was built with allow(Fault." + this + ")");
    }
}
