package dev.orca.simulator.load;

import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Stage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The class loader of a {@link Stage}. Nothing that it loads touches the classes, properties or logs around it. */
public final class StageLoader extends ClassLoader {
    private static final String OWN = "dev.orca.simulator.";
    private static final Pattern SHARED = Pattern.compile("dev\\.orca\\.simulator\\.((story|load)\\.)?[A-Z].*");
    private static final List<String> RULE_CLASSES = List.of(
            "standin.Clocks",
            "standin.Environment",
            "standin.Indexing",
            "standin.Scheduling",
            "standin.Taps",
            "standin.WitnessTaps",
            "plant.CarryBugs",
            "plant.DurabilityBugs",
            "plant.LeaseBugs",
            "plant.QueryBugs",
            "plant.SessionBugs",
            "plant.WitnessBugs");

    static {
        registerAsParallelCapable();
    }

    private final Map<String, List<Rule>> rulesByCall = new HashMap<>();
    private final Set<Object> unused = ConcurrentHashMap.newKeySet();

    private StageLoader(Set<Bug> plantable) {
        super("simulator", StageLoader.class.getClassLoader());
        for (String name : RULE_CLASSES) {
            for (Rule rule : Rule.declaredIn(shipped(OWN + name).orElseThrow())) {
                if (rule.bug() == null || plantable.contains(Bug.valueOf(rule.bug()))) {
                    rulesByCall
                            .computeIfAbsent(rule.call(), call -> new ArrayList<>())
                            .add(rule);
                    unused.add(rule);
                }
            }
        }
        unused.addAll(SmallSizes.ALL);
    }

    /** @param plantable the bugs that its schedules may ask for; the calls of all others stay as they are */
    public static Stage load(Set<Bug> plantable) {
        try {
            return (Stage) new StageLoader(plantable)
                    .loadClass(OWN + "play.Theatre")
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the simulator's own classes are missing", e);
        }
    }

    /** The rules and sizes that have applied to no class so far. After enough schedules, the server has outgrown them. */
    public static List<String> unusedBy(Stage stage) {
        StageLoader loader =
                (StageLoader) Objects.requireNonNull(stage.getClass().getClassLoader());
        return loader.unused.stream().map(Object::toString).sorted().toList();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        boolean ours = name.startsWith("dev.orca.")
                || name.startsWith("org.apache.zookeeper.")
                || name.startsWith("org.apache.jute.");
        if (!ours || SHARED.matcher(name).matches()) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = shipped(name).orElseThrow(() -> new ClassNotFoundException(name));
        if (!name.startsWith(OWN) && !name.contains(".Simulated")) {
            bytes = Rewriter.rewrite(bytes, rulesByCall, unused::remove);
        }
        return defineClass(name, bytes, 0, bytes.length, StageLoader.class.getProtectionDomain());
    }

    private static Optional<byte[]> shipped(String name) {
        try (InputStream in = StageLoader.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
