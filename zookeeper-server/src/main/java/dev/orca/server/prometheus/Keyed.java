package dev.orca.server.prometheus;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** One instrument for each key. Clients choose the keys, which are mostly top-level znodes, so there is a limit. */
final class Keyed<T> {
    static final int MAX_KEYS = 1000;

    /** Collects the keys past the limit. No znode has a slash in its name. */
    static final String OVERFLOW_KEY = "/other";

    private final Map<String, T> byKey = new ConcurrentHashMap<>();
    private final Supplier<T> factory;

    Keyed(Supplier<T> factory) {
        this.factory = factory;
    }

    T get(String key) {
        T known = byKey.get(key);
        if (known != null) {
            return known;
        }
        return byKey.computeIfAbsent(byKey.size() < MAX_KEYS ? key : OVERFLOW_KEY, unused -> factory.get());
    }

    void forEach(BiConsumer<String, T> action) {
        byKey.forEach(action);
    }
}
