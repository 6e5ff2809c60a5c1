package dev.orca.system;

import static dev.orca.system.Cluster.eventually;

import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ConditionTimeoutException;

/** One writer a server, each of which creates a node, waits for the reply, and goes on until its first error. */
final class WriteLoad {
    private final Cluster cluster;
    private final String parent;
    private final AtomicInteger names = new AtomicInteger();
    private final AtomicInteger writers = new AtomicInteger();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final List<String> errors = new CopyOnWriteArrayList<>();
    private volatile boolean stopped;

    WriteLoad(Cluster cluster, Collection<Server> servers) {
        this(servers.stream().map(cluster::on).toList(), cluster);
    }

    static WriteLoad by(Cluster cluster, List<Client> clients) {
        return new WriteLoad(clients, cluster);
    }

    private WriteLoad(List<Client> clients, Cluster cluster) {
        this.cluster = cluster;
        parent = cluster.newPath();
        clients.get(0).create(parent, "").ok();
        clients.get(0).sync().ok();
        writers.set(clients.size());
        clients.forEach(this::writeNext);
    }

    private void writeNext(Client client) {
        String name = Integer.toString(names.incrementAndGet());
        Reply reply = client.create(parent + "/" + name, name);
        reply.whenDone(() -> {
            boolean created = reply.await().endsWith("/" + name);
            if (created) {
                acknowledged.add(name);
            } else {
                errors.add(reply.toString());
            }
            if (created && !stopped) {
                writeNext(client);
            } else {
                writers.decrementAndGet();
            }
        });
    }

    WriteLoad awaitMore(int writes) {
        int goal = acknowledged.size() + writes;
        eventually()
                .alias(writes + " more writes")
                .failFast(() -> {
                    if (writers.get() == 0) {
                        throw new AssertionError("every writer has failed: " + errors);
                    }
                })
                .until(() -> acknowledged.size() >= goal);
        return this;
    }

    boolean advancesWithin(Duration limit, int writes) {
        int goal = acknowledged.size() + writes;
        try {
            eventually().atMost(limit).until(() -> acknowledged.size() >= goal);
            return true;
        } catch (ConditionTimeoutException e) {
            return false;
        }
    }

    /** Sends no more. A request that is under way may still be acknowledged. */
    void stop() {
        stopped = true;
    }

    void stopAndWait() {
        stop();
        eventually().alias("the writers' last replies").until(() -> writers.get() == 0);
    }

    List<String> errors() {
        return errors;
    }

    /** The acknowledged writes that this server does not have, once it has caught up. */
    Set<String> missingOn(Server server) {
        return missingFor(cluster.on(server));
    }

    Set<String> missingFor(Client client) {
        stopAndWait();
        client.sync().ok();
        Set<String> missing = new TreeSet<>(acknowledged);
        missing.removeAll(Set.of(client.children(parent).await().split(",")));
        return missing;
    }
}
