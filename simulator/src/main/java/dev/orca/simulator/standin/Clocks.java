package dev.orca.simulator.standin;

import dev.orca.simulator.load.StandsIn;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.machine.ServerProcess;
import dev.orca.simulator.story.Dice;
import java.lang.ref.WeakReference;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Time and chance. */
public final class Clocks {
    private Clocks() {}

    /** A class may ask while it is being initialised. */
    @StandsIn("System.nanoTime")
    public static long nanoTime() {
        Scene scene = Scene.current();
        ServerProcess process = scene == null ? null : scene.running();
        return process == null ? 0 : process.nanos();
    }

    @StandsIn("Clock.now")
    public static long now() {
        return ServerProcess.current().nanos();
    }

    @StandsIn("System.currentTimeMillis")
    public static long currentTimeMillis() {
        return ServerProcess.current().clock().wallMillis();
    }

    @StandsIn("Thread.sleep")
    public static void sleep(long millis) {
        ServerProcess.current().sleep(millis * Dice.MS);
    }

    @StandsIn("LockSupport.parkNanos")
    public static void parkNanos(long nanos) {
        ServerProcess.current().sleep(nanos);
    }

    @StandsIn("SecureRandom.nextLong")
    public static long secureLong(SecureRandom unused) {
        return ServerProcess.current().dice().anyLong();
    }

    @StandsIn("ThreadLocalRandom.nextLong")
    public static long anyLong(ThreadLocalRandom unused) {
        return ServerProcess.current().dice().anyLong();
    }

    @StandsIn("ThreadLocalRandom.nextLong")
    public static long longBelow(ThreadLocalRandom unused, long bound) {
        return ServerProcess.current().dice().nanos(0, bound - 1);
    }

    @StandsIn("UUID.randomUUID")
    public static UUID randomUuid() {
        Dice dice = ServerProcess.current().dice();
        return new UUID(dice.anyLong(), dice.anyLong());
    }

    /** When a collector runs is no part of a schedule, so here it always just has. */
    @StandsIn("WeakReference.get")
    public static <T> @Nullable T collected(WeakReference<T> unused) {
        return null;
    }

    /** The order of a hash table of objects depends on their addresses. */
    @StandsIn("Collections.newSetFromMap")
    public static <T> Set<T> newSetFromMap(Map<T, Boolean> unused) {
        return new CopyOnWriteArraySet<>();
    }

    @StandsIn("ConcurrentHashMap.newKeySet")
    public static <T> Set<T> newKeySet() {
        return new CopyOnWriteArraySet<>();
    }
}
