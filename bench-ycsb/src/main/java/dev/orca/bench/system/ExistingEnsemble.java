package dev.orca.bench.system;

import dev.orca.bench.load.Dataset;
import dev.orca.bench.load.Loader;
import dev.orca.bench.store.Store;
import dev.orca.bench.store.ZooKeeperStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.zookeeper.client.ConnectStringParser;
import site.ycsb.Status;

/** An ensemble that the bench did not start. All records go under a new chroot, which closing removes. */
final class ExistingEnsemble implements Cluster {
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(10);

    private final String connectString;
    private final List<String> addresses;
    private final String name = "orca-bench-" + UUID.randomUUID().toString().substring(0, 8);
    private final String chroot;
    private final Dataset dataset;

    private ExistingEnsemble(String connectString, Dataset dataset) {
        this.connectString = connectString;
        this.addresses = addresses(connectString);
        String parent = new ConnectStringParser(connectString).getChrootPath();
        this.chroot = (parent == null ? "" : parent) + "/" + name;
        this.dataset = dataset;
    }

    static ExistingEnsemble enter(String connectString, Dataset dataset) throws IOException, InterruptedException {
        ExistingEnsemble ensemble = new ExistingEnsemble(connectString, dataset);
        try (Store parent = ZooKeeperStore.connect(connectString, "", CONNECT_PATIENCE)) {
            Status status = Store.await(reply -> parent.insert(ensemble.name, new byte[0], reply))
                    .status();
            if (!status.isOk()) {
                throw new IOException("cannot create " + ensemble.chroot + ": " + status.getName());
            }
        }
        return ensemble;
    }

    /** Each server's {@code host:port}. */
    static List<String> addresses(String connectString) {
        List<String> addresses;
        try {
            addresses = new ConnectStringParser(connectString)
                    .getServerAddresses().stream()
                            .map(address -> (address.getHostString().contains(":")
                                            ? "[" + address.getHostString() + "]"
                                            : address.getHostString())
                                    + ":" + address.getPort())
                            .toList();
        } catch (IllegalArgumentException e) {
            addresses = List.of();
        }
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException(
                    "--connect takes host:port,host:port with an optional /chroot, not '" + connectString + "'");
        }
        return addresses;
    }

    @Override
    public Dataset dataset() {
        return dataset;
    }

    @Override
    public Store connect(int index, boolean toLeader) throws IOException, InterruptedException {
        return ZooKeeperStore.connect(addresses.get(index % addresses.size()) + chroot, "", CONNECT_PATIENCE);
    }

    @Override
    public List<Long> pids() {
        return List.of();
    }

    @Override
    public String description() {
        return "working under " + chroot;
    }

    @Override
    public void close() throws IOException {
        try (Store records = ZooKeeperStore.connect(connectString, "/" + name, CONNECT_PATIENCE);
                Store parent = ZooKeeperStore.connect(connectString, "", CONNECT_PATIENCE)) {
            Loader.deleteAll(dataset, records);
            Status status = Store.await(reply -> parent.delete(name, reply)).status();
            if (!status.isOk()) {
                throw new IOException(status.getName());
            }
        } catch (IOException e) {
            throw new IOException("could not remove " + chroot + ", so delete it by hand: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while removing " + chroot + ", so delete it by hand", e);
        }
    }
}
