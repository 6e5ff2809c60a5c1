package dev.orca.system.storage;

import static org.awaitility.Awaitility.await;

import dev.orca.ensemble.Server;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.zookeeper.server.SessionTrackerImpl;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumZooKeeperServer;

/** Flips bits in a running server, ZooKeeper too: in any array of its tree, its cached replies or its last transactions. */
final class BitFlipper {
    private final Path requests;

    /** Takes effect at the server's next start. */
    BitFlipper(Server server, Path folder) throws IOException {
        requests = folder.resolve("flip-" + server.id());
        Path jar = folder.resolve("flipper-" + server.id() + ".jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Agent.class.getName());
        String entry = Agent.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                var in = Agent.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            in.transferTo(out);
        }
        server.addJvmOptions("-javaagent:" + jar + "=" + requests);
    }

    /** Waits until the server serves. */
    void flip(long seed) throws IOException {
        Path staged = Files.writeString(requests.resolveSibling("staged"), Long.toString(seed));
        Files.move(staged, requests, StandardCopyOption.ATOMIC_MOVE);
        await().atMost(Ledger.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> !Files.exists(requests));
    }

    /** Runs in the server. */
    public static final class Agent {
        private static final String HOLDERS = "dev\\.orca\\.(server\\.)?tree\\.[^$]*(\\$[A-Z]\\w*)?|.*\\.txn\\.\\w+"
                + "|.*\\.(OrcaTree|DataTree|DataNode|NodeHashMapImpl|ResponseCache.*|.*Proposal|Request|CommittedTxn)";

        private Agent() {}

        public static void premain(String requests) {
            Thread thread = new Thread(() -> serve(Path.of(requests)), "bit-flipper");
            thread.setDaemon(true);
            thread.start();
        }

        private static void serve(Path requests) {
            try {
                while (true) {
                    if (Files.exists(requests) && flip(new Random(Long.parseLong(Files.readString(requests))))) {
                        Files.delete(requests);
                    }
                    Thread.sleep(5);
                }
            } catch (IOException | ReflectiveOperationException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        /** False if the server is between roles, or changed what was being walked. */
        private static boolean flip(Random random) throws ReflectiveOperationException {
            ZooKeeperServer server = server();
            if (server == null) {
                return false;
            }
            try {
                List<byte[]> arrays = arraysOf(server);
                byte[] array = arrays.get(random.nextInt(arrays.size()));
                array[random.nextInt(array.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                return true;
            } catch (ConcurrentModificationException e) {
                return false;
            }
        }

        private static ZooKeeperServer server() throws ReflectiveOperationException {
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread instanceof QuorumPeer peer && peer.getActiveServer() != null) {
                    return peer.getActiveServer();
                } else if (thread instanceof SessionTrackerImpl
                        && read(SessionTrackerImpl.class.getDeclaredField("expirer"), thread)
                                instanceof ZooKeeperServer alone
                        && !(alone instanceof QuorumZooKeeperServer)
                        && alone.isRunning()) {
                    return alone;
                }
            }
            return null;
        }

        private static List<byte[]> arraysOf(ZooKeeperServer server) throws IllegalAccessException {
            List<byte[]> arrays = new ArrayList<>();
            Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
            Deque<Object> left = new ArrayDeque<>(List.of(
                    server.getZKDatabase().getDataTree(),
                    server.getZKDatabase().getCommittedLog(),
                    server.getReadResponseCache(),
                    server.getGetChildrenResponseCache()));
            for (Object object; (object = left.poll()) != null; ) {
                if (!seen.add(object)) {
                    continue;
                }
                if (object instanceof byte[] array && array.length > 0) {
                    arrays.add(array);
                }
                partsOf(object).stream().filter(Objects::nonNull).forEach(left::add);
            }
            return arrays;
        }

        private static Collection<?> partsOf(Object object) throws IllegalAccessException {
            if (object instanceof Object[] array) {
                return Arrays.asList(array);
            } else if (object instanceof Map<?, ?> map) {
                return map.values();
            } else if (object instanceof Collection<?> collection) {
                return collection;
            }
            List<Object> parts = new ArrayList<>();
            for (Class<?> type = object.getClass(); type.getName().matches(HOLDERS); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        parts.add(read(field, object));
                    }
                }
            }
            return parts;
        }

        private static Object read(Field field, Object object) throws IllegalAccessException {
            field.setAccessible(true);
            return field.get(object);
        }
    }
}
