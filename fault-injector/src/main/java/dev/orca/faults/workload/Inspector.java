package dev.orca.faults.workload;

import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;

/** Makes the keys before a sequence, and reads every server back after it. Each method is one attempt. */
public final class Inspector implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration ADMISSION_LIMIT = Duration.ofSeconds(1);

    private final Scene scene;
    private final Collection<Workload> workloads;
    private final Map<Integer, Session> sessions = new TreeMap<>();

    private record Copy(Call tree, Map<String, Call> keys, Subtree subtree, Census census) {
        boolean sameAs(Copy other) {
            return subtree.equals(other.subtree) && census.equals(other.census);
        }
    }

    public Inspector(Scene scene, Collection<Workload> workloads) {
        this.scene = scene;
        this.workloads = workloads;
    }

    /** Returns once every server shows the keys. Reading them also makes them durable in the cad modes. */
    public boolean createKeys() throws InterruptedException {
        List<Op> creates = new ArrayList<>(List.of(create(scene.root)));
        workloads.forEach(workload -> workload.keys.forEach(key -> creates.add(create(scene.path(key)))));
        try {
            if (Workload.needFuzzySnapshots(workloads)) {
                Ballast.createUnlessThere(session(1).link.zooKeeper);
            }
            if (workloads.contains(Workload.QUERIES)) {
                JobBoard.declareIndexes(session(1).link.zooKeeper, scene);
                creates.addAll(JobBoard.createSteadyJobs(scene));
            }
            if (session(1).link.zooKeeper.exists(scene.root, false) == null) {
                session(1).link.zooKeeper.multi(creates);
            }
            for (int server : scene.servers.ids()) {
                session(server).link.zooKeeper.sync(scene.root);
                session(server).link.zooKeeper.getData(scene.root, false, null);
            }
            return true;
        } catch (KeeperException e) {
            return false;
        }
    }

    /** Whether the server takes a write and a read. */
    public boolean probe(int server) throws InterruptedException {
        try {
            Session session = session(server);
            Call call = session.begin(Kind.PROBE, "");
            session.link.zooKeeper.setData("/", Session.encode(server), -1);
            session.link.zooKeeper.getData("/", false, null);
            call.end(Outcome.OK);
            return true;
        } catch (KeeperException e) {
            return false;
        }
    }

    /** Whether the server opens a session within a moment, which takes a write. */
    public static boolean admits(Scene scene, int server) {
        try (RawSession session = new RawSession(scene, TIMEOUT, ADMISSION_LIMIT)) {
            return session.connect(server);
        } catch (IOException e) {
            return false;
        }
    }

    /** Records what these servers hold, unless a late write or an expiring session changed it meanwhile. */
    public boolean readBack(List<Integer> servers) throws InterruptedException {
        try {
            List<Copy> copies = new ArrayList<>();
            for (int server : servers) {
                copies.add(copy(server));
            }
            Copy first = copies.get(0);
            if (!copies.stream().allMatch(first::sameAs)
                    && !copy(servers.get(0)).sameAs(first)) {
                return false;
            }
            for (int index = 0; index < copies.size(); index++) {
                record(copies.get(index), first.subtree());
                recordCensus(copies.get(index), Objects.requireNonNull(sessions.get(servers.get(index))));
            }
            return true;
        } catch (KeeperException e) {
            return false;
        }
    }

    /** Records what the server's queries find. Returns false while its index has yet to answer. */
    public boolean auditQueries(int server, Supplier<OptionalLong> indexedPages) throws InterruptedException {
        try {
            return QueryAudit.attempt(session(server), server, indexedPages);
        } catch (KeeperException e) {
            return false;
        }
    }

    @Override
    public void close() {
        sessions.values().forEach(session -> session.link.close());
    }

    private Copy copy(int server) throws KeeperException, InterruptedException {
        Session session = session(server);
        Call tree = session.begin(Kind.TREE, "");
        Map<String, Call> keys = new TreeMap<>();
        for (Workload workload : workloads) {
            Kind kind = workload.shape == Workload.Shape.SET ? Kind.FINAL_LIST : Kind.FINAL_READ;
            if (workload.shape != Workload.Shape.OTHER) {
                workload.keys.forEach(key -> keys.put(key, session.begin(kind, key)));
            }
        }
        session.link.zooKeeper.sync(scene.root);
        Subtree subtree = Subtree.read(session.link.zooKeeper, scene.root);
        List<String> aclKeys = workloads.contains(Workload.ACLS) ? Workload.ACLS.keys : List.of();
        return new Copy(tree, keys, subtree, Census.take(session.link.zooKeeper, scene, aclKeys));
    }

    private void recordCensus(Copy copy, Session session) {
        if (workloads.contains(Workload.RECREATES)) {
            Call listed = session.begin(Kind.FINAL_LISTED, Churn.FAMILIES);
            listed.elements = Census.listed(copy.subtree(), scene);
            listed.end(Outcome.OK);
            Call found = session.begin(Kind.FINAL_FOUND, Churn.FAMILIES);
            found.elements = copy.census().found();
            found.end(Outcome.OK);
        }
        copy.census().acls().forEach((key, acl) -> {
            Call call = session.begin(Kind.FINAL_ACL, key);
            call.value = acl.number();
            call.version = acl.version();
            call.end(Outcome.OK);
        });
    }

    private void record(Copy copy, Subtree first) {
        copy.keys().forEach((key, call) -> {
            Subtree.Node node = copy.subtree().nodes().get(key);
            if (node == null) {
                call.version = -1;
                call.detail = "no such node";
            } else {
                // A set's own data never changes and a register has no children, so the newer zxid is the right one.
                call.zxid = Math.max(node.stat().getMzxid(), node.stat().getPzxid());
                call.value = node.value();
                call.version = node.stat().getVersion();
                call.elements = Session.elements(copy.subtree().childrenOf(key));
            }
            call.end(Outcome.OK);
        });
        copy.tree().value = copy.subtree().digest();
        copy.tree().detail = copy.subtree()
                .firstDifference(first)
                .orElse(copy.subtree().nodes().size() + " nodes");
        copy.tree().end(Outcome.OK);
    }

    private Session session(int server) throws KeeperException, InterruptedException {
        Session known = sessions.get(server);
        if (known != null && known.link.connected() && !known.link.ended()) {
            return known;
        }
        if (known != null) {
            known.link.close();
        }
        Session session = new Session(scene, new Link(scene, () -> server, false, TIMEOUT));
        sessions.put(server, session);
        if (!session.link.awaitConnection(TIMEOUT)) {
            throw new KeeperException.ConnectionLossException();
        }
        return session;
    }

    static Op create(String path) {
        return Op.create(path, Session.encode(0), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }
}
