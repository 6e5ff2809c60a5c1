package dev.orca.faults.workload;

import dev.orca.faults.history.Keys;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The applications that run during a sequence. Each has keys of its own, so any of them can run together. */
public enum Workload {
    /** Reads, writes and compare-and-set through every server, and bursts of them in flight together. */
    REGISTERS(Shape.REGISTER, List.of("r0", "r1", "r2"), Map.of(Kind.READ, 25, Kind.WRITE, 12)),
    /** Sets that only grow. Some additions are followed by a sync. */
    SET(Shape.SET, List.of("s0", "s1", "s2", "s3"), Map.of(Kind.ADD, 12, Kind.LIST, 20)),
    WATCHES(Shape.REGISTER, List.of("w0", "w1"), Map.of(Kind.NOTIFY, 6, Kind.WATCH, 20, Kind.WRITE, 12)),
    LOCKS(Shape.OTHER, List.of("lock"), Map.of(Kind.UNLOCK, 4)),
    /** One person moves and reports each position; friends look it up through every server. */
    LOCATION(Shape.REGISTER, List.of("position"), Map.of(Kind.READ, 25, Kind.WRITE, 12)),
    /** Authors post; followers load an author's timeline through every server. */
    TIMELINE(Shape.SET, List.of("author0", "author1", "author2"), Map.of(Kind.ADD, 12, Kind.LIST, 25)),
    /** Curator's lock, latch and queue, shared by three clients, and six clients with a lock each. */
    CURATOR(
            Shape.OTHER,
            Stream.concat(numbered(Keys.RECIPE + "own", 6).stream(), Recipes.SHARED.stream())
                    .toList(),
            Map.of(Kind.GUARDED_WRITE, 3, Kind.TAKE, 2)),
    /** Sessions that change servers with a write in flight. */
    MOVERS(Shape.REGISTER, numbered(Keys.MOVER, 2), Map.of(Kind.READ, 12)),
    /** Long-lived sessions. Two add to sets that nobody reads, and one only reads a set that stays empty. */
    LEDGERS(Shape.SET, numbered(Keys.LEDGER, 3), Map.of(Kind.ADD, 8, Kind.LIST, 1)),
    /** Nodes that are deleted, made again and given a child. */
    RECREATES(Shape.OTHER, List.of(Churn.FAMILIES), Map.of(Kind.RECREATE, 6)),
    /** Nodes that get new data and a new ACL in turn. */
    ACLS(Shape.REGISTER, numbered("acl", 4), Map.of(Kind.SET_ACL, 4)),
    /** On each server two clients write, and two read after a sync. */
    SYNCS(Shape.REGISTER, List.of("synced"), Map.of(Kind.READ, 12, Kind.WRITE, 12)),
    /** JSON children are made, changed and deleted, and queried through every server. */
    QUERIES(Shape.OTHER, List.of(JobBoard.KEY), Map.of(Kind.JOB, 4, Kind.QUERY, 3));

    /** How a key is read back at the end. */
    enum Shape {
        REGISTER,
        SET,
        OTHER
    }

    private static final int MAX_READS_IN_FLIGHT = 200;
    private static final int PIPELINE_DEPTH = 8;

    /** Far longer than any outage of a drawn schedule, so that an early expiry is never the clock's doing. */
    private static final Duration LEDGER_TIMEOUT = Duration.ofSeconds(30);

    final Shape shape;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    final List<String> keys;

    @SuppressWarnings("ImmutableEnumChecker") // Map.of
    private final Map<Kind, Integer> warmUp;

    Workload(Shape shape, List<String> keys, Map<Kind, Integer> warmUp) {
        this.shape = shape;
        this.keys = keys;
        this.warmUp = warmUp;
    }

    /** Whether some of these test nothing unless snapshots are frequent, and of a large tree. */
    public static boolean needFuzzySnapshots(Collection<Workload> workloads) {
        return workloads.contains(RECREATES) || workloads.contains(ACLS);
    }

    /** Whether all its kinds of client have got going. */
    public boolean isWarm(List<Operation> operations) {
        return warmUp.entrySet().stream()
                .allMatch(needed -> needed.getValue()
                        <= operations.stream()
                                .filter(op -> op.ok() && op.kind() == needed.getKey() && keys.contains(op.key()))
                                .count());
    }

    /** Whether a check demands that its clients get on again after healing. */
    boolean showsProgress() {
        return this == CURATOR || this == LEDGERS || this == SYNCS;
    }

    List<Role> roles(List<Integer> servers) {
        List<Role> roles = new ArrayList<>();
        switch (this) {
            case REGISTERS -> {
                onEach(servers, roles, 40, session -> impatient(() -> session.read(anyKey())));
                onEach(servers, roles, 20 * servers.size(), session -> () -> update(session));
                roles.add(new Role(Role.ROAMS, 60, session -> () -> update(session)));
                roles.add(new Role(Role.ROAMS, 200, session -> () -> pipeline(session)));
            }
            case SET -> {
                onEach(servers, roles, 30 * servers.size(), session -> impatient(() -> session.list(anyKey())));
                onEach(servers, roles, 20 * servers.size(), session -> () -> add(session));
                roles.add(new Role(Role.ROAMS, 60, session -> () -> add(session)));
            }
            case WATCHES -> {
                roles.add(new Role(
                        Role.ROAMS, 40, session -> () -> session.write(anyKey()).join()));
                roles.addAll(Collections.nCopies(3, new Role(Role.ROAMS, 40, session -> () -> observe(session))));
            }
            case LOCKS ->
                roles.addAll(
                        Collections.nCopies(3, new Role(Role.ROAMS, 30, session -> new Contender(session, anyKey()))));
            case LOCATION -> {
                onEach(servers, roles, 40, session -> impatient(() -> session.read(anyKey())));
                roles.add(new Role(
                        Role.ROAMS, 20, session -> () -> session.write(anyKey()).join()));
            }
            case TIMELINE -> {
                onEach(servers, roles, 60, session -> impatient(() -> session.list(anyKey())));
                keys.forEach(author -> roles.add(new Role(
                        Role.ROAMS, 80, session -> () -> session.add(author).join())));
            }
            case LEDGERS -> {
                roles.add(ledger(session -> () -> session.list(keys.get(0)).join()));
                keys.stream().skip(1).forEach(key -> roles.add(ledger(session -> () -> addTwice(session, key))));
            }
            case RECREATES -> roles.add(new Role(Role.ROAMS, 400, session -> () -> Churn.recreate(session)));
            case ACLS -> roles.add(new Role(Role.ROAMS, 400, session -> () -> Churn.changeAcls(session, keys)));
            case SYNCS -> {
                for (int twice = 0; twice < 2; twice++) {
                    onEach(
                            servers,
                            roles,
                            100,
                            session -> () -> session.write(anyKey()).join());
                    onEach(servers, roles, 100, session -> () -> syncAndRead(session));
                }
            }
            case QUERIES -> {
                onEach(servers, roles, 30 * servers.size(), Pager::client);
                roles.add(new Role(Role.ROAMS, 60, Pager::client));
                roles.addAll(Collections.nCopies(2, new Role(Role.ROAMS, 60, JobWriter::new)));
            }
            case CURATOR, MOVERS -> {}
        }
        return roles;
    }

    List<Actor> actors(Scene scene) {
        return switch (this) {
            case CURATOR -> curatorUsers(scene);
            case MOVERS -> List.of(new Mover(scene, keys.get(0), true), new Mover(scene, keys.get(1), false));
            default -> List.of();
        };
    }

    /** A lock of one's own gets a session to itself: any other write of the session would hide a create in flight. */
    private List<Actor> curatorUsers(Scene scene) {
        List<Actor> users = new ArrayList<>();
        for (String key : keys) {
            users.add(new CuratorUser(scene, Recipes.SHARED.contains(key) ? Recipes.SHARED : List.of(key)));
        }
        return users;
    }

    private static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    }

    private static Role ledger(Function<Session, Client> client) {
        return new Role(Role.ROAMS, 150, LEDGER_TIMEOUT, session -> {
            session.recordExpiry();
            return client.apply(session);
        });
    }

    private static void addTwice(Session session, String key) {
        CompletableFuture.allOf(session.add(key), session.add(key)).join();
    }

    private void syncAndRead(Session session) {
        if (session.sync().join().ok()) {
            session.read(anyKey()).join();
        }
    }

    private static void onEach(
            List<Integer> servers, List<Role> roles, int pauseMillis, Function<Session, Client> client) {
        for (int server : servers) {
            roles.add(new Role(server, pauseMillis, client));
        }
    }

    /** Does not wait for answers, so a paused server wakes up to reads that began after others saw newer data. */
    @SuppressWarnings("FutureReturnValueIgnored") // The recorder has the result.
    private static Client impatient(Supplier<CompletableFuture<Operation>> read) {
        Semaphore inFlight = new Semaphore(MAX_READS_IN_FLIGHT);
        return () -> {
            if (inFlight.tryAcquire()) {
                read.get().thenRun(inFlight::release);
            }
        };
    }

    private void update(Session session) {
        String key = anyKey();
        if (!oneIn(3)) {
            session.write(key).join();
            return;
        }
        Operation read = session.read(key).join();
        if (read.ok() && read.version() >= 0) {
            session.compareAndSet(key, read.version()).join();
        }
    }

    private void pipeline(Session session) {
        String key = anyKey();
        List<CompletableFuture<Operation>> inFlight = new ArrayList<>();
        for (int sent = 0; sent < PIPELINE_DEPTH; sent++) {
            inFlight.add(oneIn(2) ? session.write(key) : session.read(key));
        }
        inFlight.forEach(CompletableFuture::join);
    }

    private void add(Session session) {
        if (session.add(anyKey()).join().ok() && oneIn(8)) {
            session.sync().join();
        }
    }

    private void observe(Session session) {
        (oneIn(3) ? session.read(anyKey()) : session.watch(anyKey())).join();
    }

    private String anyKey() {
        return keys.get(ThreadLocalRandom.current().nextInt(keys.size()));
    }

    private static boolean oneIn(int chances) {
        return ThreadLocalRandom.current().nextInt(chances) == 0;
    }
}
