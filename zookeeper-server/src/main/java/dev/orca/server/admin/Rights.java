package dev.orca.server.admin;

import dev.orca.server.tree.Jute;
import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * What a caller may do: the same as with ZooKeeper's equivalent, but only where an ACL names it. To ZooKeeper any made-up
 * password will do on an open root, and that is no better than none.
 */
final class Rights {
    private static final String WAYS_IN = " Run this on a server with --config, or give credentials with --auth-file";

    private final ZooKeeperServer server;
    private final Caller caller;

    Rights(ZooKeeperServer server, Caller caller) {
        this.server = server;
        this.caller = caller;
    }

    /** As for a reconfig, which is ZooKeeper's only way to move the lead. */
    void toReconfigure(Tree tree) throws Refusal {
        if (!caller.isSuperUser() && !isNamed(tree, ZooDefs.CONFIG_NODE, Perms.WRITE)) {
            throw new Refusal("not allowed: it takes the super user, or one whom the ACL of " + ZooDefs.CONFIG_NODE
                    + " names as a writer." + WAYS_IN);
        }
    }

    void toBackUp(Tree tree) throws IOException {
        requireEnabled("admin.snapshot.enabled");
        toSeeAll(tree);
    }

    void toSeeAll(Tree tree) throws IOException {
        overWholeTree(tree, Perms.READ);
    }

    void toRestore(Tree tree) throws IOException {
        requireEnabled("admin.restore.enabled");
        overWholeTree(tree, Perms.ALL);
    }

    private void requireEnabled(String key) throws Refusal {
        if (!caller.isOwner() && !isOn(key)) {
            throw new Refusal("not allowed: " + key + " is false. Run this on a server with --config");
        }
    }

    /**
     * Any client can make an open root its own. Where the admin server would then serve it, nothing is gained by refusing.
     * Elsewhere the client port must not open what was closed.
     */
    private void overWholeTree(Tree tree, int permissions) throws IOException {
        if (caller.isSuperUser()) {
            return;
        }
        if (!isNamed(tree, "/", Perms.ALL)) {
            throw new Refusal(
                    "not allowed: it takes the super user, or one whom the ACL of / names with all permissions."
                            + WAYS_IN);
        }
        if (!adminServerWouldServe()
                && !Walks.all(
                        tree, (path, node) -> path.equals(ZooDefs.CONFIG_NODE) || allows(path, node, permissions))) {
            throw new Refusal("not allowed: the admin server is closed to you, and so are some znodes."
                    + " Run this on a server with --config, or as the super user");
        }
    }

    private boolean adminServerWouldServe() throws IOException {
        InetAddress bound = InetAddress.getByName(System.getProperty("zookeeper.admin.serverAddress", "0.0.0.0"));
        InetSocketAddress from = caller.connection().getRemoteSocketAddress();
        return isOn("admin.enableServer")
                && (!bound.isLoopbackAddress()
                        || (from != null && from.getAddress().isLoopbackAddress()));
    }

    private static boolean isOn(String key) {
        return Boolean.parseBoolean(System.getProperty("zookeeper." + key, "true"));
    }

    private boolean isNamed(Tree tree, String path, int permissions) {
        Node node = tree.find(path);
        if (node == null || "yes".equals(System.getProperty(ZooKeeperServer.SKIP_ACL))) {
            return false;
        }
        List<ACL> named = Jute.acl(node.acl()).stream()
                .filter(entry -> !"world".equals(entry.getId().getScheme()))
                .toList();
        return !named.isEmpty() && allows(path, named, permissions);
    }

    boolean allows(String path, Node node, int permissions) {
        return node.acl().isOpen() || allows(path, Jute.acl(node.acl()), permissions);
    }

    private boolean allows(String path, List<ACL> acl, int permissions) {
        ServerCnxn connection = caller.connection();
        try {
            // ZooKeeper is content with any one of the bits that it is given.
            for (int left = permissions; left != 0; left &= left - 1) {
                server.checkACL(connection, acl, Integer.lowestOneBit(left), connection.getAuthInfo(), path, null);
            }
            return true;
        } catch (NoAuthException e) {
            return false;
        }
    }
}
