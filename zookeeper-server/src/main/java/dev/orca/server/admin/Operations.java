package dev.orca.server.admin;

import dev.orca.core.lead.Leading;
import dev.orca.server.backup.Contents;
import dev.orca.server.replica.Peer;
import dev.orca.server.replica.Replica;
import dev.orca.server.replica.Standalone;
import dev.orca.server.replica.Tenure;
import dev.orca.server.tree.FrozenTree;
import dev.orca.tree.Tree;
import java.io.IOException;
import java.util.Optional;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.quorum.ReadOnlyZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one connection's operator requests, each behind the check of its rights. Any of them may block. */
final class Operations {
    private static final Logger LOG = LoggerFactory.getLogger(Operations.class);
    private static final byte[] NOTHING = {};

    private final ZooKeeperServer server;
    private final @Nullable Replica replica;
    private final Caller caller;
    private final Rights rights;
    private final Transfers transfers;
    private volatile boolean seesAll;

    Operations(ZooKeeperServer server, @Nullable Replica replica, Caller caller) {
        this.server = server;
        this.replica = replica;
        this.caller = caller;
        this.rights = new Rights(server, caller);
        this.transfers = new Transfers(caller);
    }

    Object run(Verb verb, OperatorMessage request) throws IOException, InterruptedException {
        switch (verb) {
            case PROVE_FOLDER ->
                caller.proveFolder(
                        request.argument(String.class),
                        tenure().replica().storage().sideDir());
            case ADMIT -> caller.admit(request.argument(byte[].class), tenure().secret());
            case MAY_RECONFIGURE -> rights.toReconfigure(tree());
            case HAND_OVER -> handOver(request.argument(Long.class));
            case RESTORE_PART -> transfers.addPart(request.argument(byte[].class));
            default -> {
                return answer(verb, request);
            }
        }
        return NOTHING;
    }

    private Object answer(Verb verb, OperatorMessage request) throws IOException, InterruptedException {
        return switch (verb) {
            case CHALLENGE -> caller.newChallenge();
            case VOUCH -> caller.vouch(request.argument(byte[].class), tenure().secret());
            case DESCRIBE -> describe();
            case DU -> sizes(request.argument(Sizes.Query.class));
            case TOP -> load(request.argument(Load.Query.class));
            case BACKUP -> beginBackup();
            case BACKUP_PART -> transfers.nextPart();
            case CONTENTS -> contents();
            case RESTORE -> beginRestore();
            case RESTORE_END -> transfers.endRestore();
            case RESTORE_OUTCOME -> Transfers.outcome(request.argument(String.class));
            default -> throw new IllegalStateException(verb + " has no answer");
        };
    }

    private Description describe() throws Refusal {
        Peer peer = tenure().replica().peer();
        return new Description(
                peer.id(),
                peer.leader(),
                peer instanceof Standalone,
                server.isReconfigEnabled(),
                server.getLastProcessedZxid());
    }

    private void handOver(long successor) throws Refusal {
        rights.toReconfigure(tree());
        Tenure tenure = tenure();
        LOG.info("{} asks to hand the lead to server {}", caller, successor);
        boolean begun = tenure.engine()
                .ask(() -> Optional.of(tenure.role() instanceof Leading leading && leading.handOverTo(successor)))
                .orElse(false);
        if (!begun) {
            throw new Refusal(
                    tenure.leads()
                            ? "server " + successor
                                    + " cannot take over: it must be a voter with weight that follows, the other"
                                    + " followers on this release must make a quorum with it, and no reconfig may be under way"
                            : "this server no longer leads");
        }
    }

    private Sizes sizes(Sizes.Query query) throws IOException {
        Tree tree = tenure().snapshots().durableVersion().version();
        boolean readsAll = caller.isSuperUser() || tree.isReadableByAnyone();
        return Sizes.of(tree, query, readsAll ? null : (path, node) -> rights.allows(path, node, Perms.READ));
    }

    private Load load(Load.Query query) throws IOException, InterruptedException {
        if (!seesAll) {
            rights.toSeeAll(tree());
            seesAll = true;
        }
        return Tally.take(server, query);
    }

    private long beginBackup() throws IOException {
        FrozenTree version = tenure().snapshots().durableVersion();
        rights.toBackUp(version.version());
        return transfers.beginBackup(version);
    }

    private Contents contents() throws IOException {
        Tree tree = tree();
        rights.toRestore(tree);
        return Contents.of(tree);
    }

    private String beginRestore() throws IOException {
        rights.toRestore(tree());
        return transfers.beginRestore(server);
    }

    private Tree tree() throws Refusal {
        return tenure().database().tree().version();
    }

    private Tenure tenure() throws Refusal {
        if (replica == null) {
            throw new Refusal("this server is built from ZooKeeper's own parts");
        }
        Tenure tenure = replica.tenure();
        if (tenure == null || !server.isRunning() || server instanceof ReadOnlyZooKeeperServer) {
            throw new Refusal("this server has no quorum");
        }
        return tenure;
    }
}
