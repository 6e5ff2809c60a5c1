package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A seeded stream of transactions, made from a model that shares nothing with either tree. */
final class History {
    private static final List<String> NAMES =
            List.of("a", "b", "ab", "a-", "a0", "é", "日本", "\uff21", "zookeeper", "n".repeat(254), "n".repeat(255));
    private static final int[] VALUE_LENGTHS = {-1, 0, 1, 20, 20, 100, 100, 256, 257, 700};
    private static final String QUOTA = "/zookeeper/quota";
    private static final int MAX_DEPTH = 6;

    enum Shape {
        /** Few names, so that the same path comes and goes often. One quota, set at the start. */
        CHURN(40),
        /** Two parents that swell and drain, so that pages split and join on three levels. */
        WIDE(2500),
        /** Quotas come and go, nest, and have their usage overwritten. */
        QUOTAS(60),
        /** Also has transactions that do not fit the tree, as a replay does, and those of old logs. */
        MISFITS(40);

        final int peak;

        Shape(int peak) {
            this.peak = peak;
        }
    }

    /** @param plainCreates whether ZooKeeper gets the form of create that returns no stat */
    record Step(long zxid, long time, long session, boolean plainCreates, Txn txn) {
        Applied applyTo(TreeWriter writer) {
            return writer.apply(zxid, time, txn);
        }
    }

    private static final class Known {
        long owner;
        int index;
        int children;
        int cversion;
        int version;
        int aversion;
    }

    private final SplittableRandom random;
    private final Shape shape;
    /** The sessions of any higher server would look like TTLs. */
    private final int serverIds;

    private final Map<String, Known> known = new HashMap<>();
    /** Those that may be deleted. */
    private final List<String> paths = new ArrayList<>();

    private final List<Long> sessions = new ArrayList<>();
    private final Deque<Txn> opening = new ArrayDeque<>();
    private long zxid = 1L << 32;
    private long time = 1_800_000_000_000L;
    private long session;
    private final Set<String> createdNow = new HashSet<>();
    private boolean plainCreates;
    private boolean growing = true;

    History(long seed, Shape shape) {
        this(seed, shape, Owners.PLAIN);
    }

    History(long seed, Shape shape, Owners owners) {
        this.serverIds = owners == Owners.EXTENDED_AS_3_5_3 ? 128 : 255;
        this.random = new SplittableRandom(seed);
        this.shape = shape;
        List.of("/", "/zookeeper", QUOTA).forEach(path -> known.put(path, new Known()));
        for (String path :
                List.of("/a", "/b", QUOTA + "/a", QUOTA + "/a/zookeeper_limits", QUOTA + "/a/zookeeper_stats")) {
            opening.add(create(path, Owners.NONE));
            if (shape != Shape.QUOTAS) {
                paths.clear();
            }
        }
    }

    Step next() {
        createdNow.clear();
        zxid = random.nextInt(500) == 0 ? ((zxid >> 32) + 1 << 32) + 1 : zxid + 1;
        time += random.nextInt(-50, 5000);
        plainCreates = random.nextBoolean();
        session = sessions.isEmpty() ? 0 : pick(sessions);
        growing = growing ? paths.size() < shape.peak : paths.size() < shape.peak / 50 + 8;
        Txn txn = opening.isEmpty() ? txn() : opening.remove();
        return new Step(zxid, time, session, plainCreates, txn);
    }

    String anyPath() {
        return paths.isEmpty() || !opening.isEmpty() || random.nextInt(12) == 0
                ? pick(List.of("/", "/zookeeper", QUOTA))
                : pick(paths);
    }

    private Txn txn() {
        int dice = random.nextInt(100);
        if (sessions.size() < 2 || (dice < 2 && sessions.size() < 50)) {
            session = (random.nextLong(serverIds) << 56) | random.nextLong(1, 1L << 56);
            sessions.add(session);
            return new Txn.OpenSession(session, random.nextInt(40_000));
        } else if (dice < 4) {
            return closeSession();
        } else if (dice < 10) {
            String path = anyPath();
            return new Txn.SetAcl(path, acl(), ++known.get(path).aversion);
        } else if (dice < 11) {
            return new Txn.Refused(-103);
        } else if (dice < 13) {
            return refusedMulti();
        } else if (dice < 25) {
            return new Txn.Multi(
                    Stream.generate(this::part).limit(random.nextInt(8)).toList());
        } else if (dice < 27 && shape == Shape.MISFITS) {
            return new Txn.SetAcl("/missing", acl(), 1);
        } else if (dice < 28 && shape != Shape.WIDE) {
            return new Txn.SetData("/zookeeper/config", value(), -1);
        }
        return part();
    }

    private Txn.Part part() {
        int dice = random.nextInt(100);
        if (dice < 15 && shape == Shape.QUOTAS) {
            return quotaChange();
        } else if (dice < 15 && shape == Shape.MISFITS) {
            return misfit();
        } else if (dice < 18) {
            return new Txn.Check(anyPath());
        } else if (dice < 35) {
            return setData(anyPath());
        } else if (dice < (growing ? 90 : 45)) {
            return createSomewhere();
        }
        return deleteOrSet(anyPath());
    }

    private Txn.Part createSomewhere() {
        String parent = shape == Shape.WIDE ? (random.nextInt(5) == 0 ? "/a" : "/b") : anyPath();
        Known above = known.get(parent);
        if (isSession(above.owner) || parent.startsWith(QUOTA) || parent.split("/").length > MAX_DEPTH) {
            return setData(parent);
        }
        String name = pick(NAMES);
        if (shape == Shape.WIDE) {
            name = random.nextBoolean() ? "seq-" + (1_000_000 + above.cversion) : name + random.nextInt(3000);
        }
        String path = Picture.child(parent, name);
        if (known.containsKey(path)) {
            return deleteOrSet(path);
        }
        return create(
                path,
                switch (random.nextInt(12)) {
                    case 0, 1 -> session;
                    case 2 -> Owners.CONTAINER;
                    case 3 -> Owners.ttl(random.nextLong(1, 1L << 40));
                    default -> Owners.NONE;
                });
    }

    private Txn.Part create(String path, long owner) {
        Known parent = known.get(parent(path));
        Known node = new Known();
        node.owner = owner;
        node.index = paths.size();
        paths.add(path);
        known.put(path, node);
        createdNow.add(path);
        parent.children++;
        parent.cversion++;
        boolean oldLog = shape == Shape.MISFITS && random.nextInt(4) == 0;
        return new Txn.Create(path, value(), acl(), owner, oldLog ? Txn.Create.NEXT_CVERSION : parent.cversion);
    }

    private Txn.Part setData(String path) {
        byte[] value = value();
        if (path.endsWith("/zookeeper_stats")) {
            value = pick(List.of(
                            "",
                            "count=7,bytes=9",
                            "bytes=1",
                            "count=1,bytes=2=;z=3;byteHardLimit=4",
                            "count==5,bytes=3;"))
                    .getBytes(UTF_8);
        }
        return new Txn.SetData(path, value, ++known.get(path).version);
    }

    private Txn.Part deleteOrSet(String path) {
        Known node = known.get(path);
        if (node.children > 0
                || node.index >= paths.size()
                || !paths.get(node.index).equals(path)) {
            return setData(path);
        }
        forget(path);
        return new Txn.Delete(path);
    }

    private void forget(String path) {
        int index = known.remove(path).index;
        String last = paths.remove(paths.size() - 1);
        if (!last.equals(path)) {
            paths.set(index, last);
            known.get(last).index = index;
        }
        known.get(parent(path)).children--;
    }

    /** One step toward a quota on some path, or away from it. */
    private Txn.Part quotaChange() {
        String subject = pick(List.of("/a", "/a", "/b", "/a/a", "/a/b", "/é", "/b/ab"));
        String path = QUOTA + subject + (random.nextBoolean() ? "/zookeeper_limits" : "/zookeeper_stats");
        if (known.containsKey(path)) {
            return random.nextInt(3) == 0 ? deleteOrSet(path) : setData(path);
        }
        while (!known.containsKey(parent(path))) {
            path = parent(path);
        }
        return create(path, Owners.NONE);
    }

    private Txn.Part misfit() {
        String path = anyPath();
        // A second create at the same zxid is a replay's, which ZooKeeper gets wrong.
        return switch (random.nextInt(createdNow.contains(path.equals("/") ? "/a" : path) ? 4 : 5)) {
            case 0 -> new Txn.Delete(Picture.child(path, "missing"));
            case 1 -> new Txn.Delete("/missing/child");
            case 2 -> new Txn.SetData(Picture.child(path, "missing"), value(), 3);
            case 3 -> new Txn.Create("/missing/child", value(), acl(), Owners.NONE, 1);
            default -> {
                plainCreates = true;
                yield new Txn.Create(
                        path.equals("/") ? "/a" : path, value(), acl(), Owners.NONE, random.nextInt(-1, 60));
            }
        };
    }

    private Txn refusedMulti() {
        List<Txn.Part> parts = new ArrayList<>(List.of(
                new Txn.Create("/refused", value(), acl(), Owners.NONE, 9999),
                new Txn.SetData("/", value(), 77),
                new Txn.Delete(anyPath())));
        for (int left = random.nextInt(1, 3); left > 0; left--) {
            parts.add(random.nextInt(parts.size() + 1), new Txn.Refused(-100 - random.nextInt(20)));
        }
        return new Txn.Multi(parts);
    }

    private Txn closeSession() {
        sessions.remove(session);
        List<String> owned = new ArrayList<>(
                paths.stream().filter(path -> known.get(path).owner == session).toList());
        owned.forEach(this::forget);
        if (shape == Shape.MISFITS) {
            owned.add("/a/missing");
            return new Txn.CloseSession(session, owned.subList(0, random.nextInt(owned.size() + 1)));
        }
        return new Txn.CloseSession(session, owned);
    }

    private static boolean isSession(long owner) {
        return owner != Owners.NONE && owner != Owners.CONTAINER && owner >>> 56 != 0xff;
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(1, path.lastIndexOf('/')));
    }

    private byte[] value() {
        int length = VALUE_LENGTHS[random.nextInt(VALUE_LENGTHS.length)];
        if (length < 0) {
            return null;
        }
        byte[] value = new byte[length];
        random.nextBytes(value);
        return value;
    }

    private Acl acl() {
        return switch (random.nextInt(8)) {
            case 0 -> Acl.readOnly();
            case 1, 2, 3 ->
                Acl.of(List.of(
                        new Acl.Entry(random.nextInt(32), "digest", "üser" + random.nextInt(shape.peak)),
                        new Acl.Entry(1, "ip", "10.0.0.0/8")));
            default -> Acl.open();
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
