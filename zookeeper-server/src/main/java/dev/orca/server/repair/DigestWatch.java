package dev.orca.server.repair;

import dev.orca.server.storage.Storage;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares this server's tree with the others' now and then. One thread at a time calls it. */
final class DigestWatch {
    private static final Logger LOG = LoggerFactory.getLogger(DigestWatch.class);

    private final Storage storage;
    private final Member member;
    private final Wire wire;
    private final Peers peers;
    private final Answers own;
    private final boolean reportOnly = "report".equalsIgnoreCase(System.getProperty("zookeeper.orca.onDivergence"));
    private int findingsInARow;
    private volatile @Nullable String reported;

    DigestWatch(Storage storage, Member member, Wire wire, Peers peers, Answers own) {
        this.storage = storage;
        this.member = member;
        this.wire = wire;
        this.peers = peers;
        this.own = own;
    }

    /** How the tree differs, while it does and the server only reports that. */
    Optional<String> reported() {
        return Optional.ofNullable(reported);
    }

    void compare() throws IOException, InterruptedException {
        long generation = storage.generation();
        if (!(own.digests() instanceof Message.Digests before)) {
            findingsInARow = 0;
            return;
        }
        Map<Long, Message.Digests> others =
                peers.ask(member.otherVoters(), new Message.AskDigests(), Message.Digests.class, Repair.STATUS_TIMEOUT);
        if (Divergence.find(before, others, servers -> true).isPresent()) {
            // Election connections are not kept up between elections, and a verdict needs a quorum of them.
            member.otherVoters().forEach(wire::connect);
        }
        Optional<Divergence.Finding> finding = Divergence.find(before, others, member::isQuorum);
        findingsInARow = finding.isPresent() ? findingsInARow + 1 : 0;
        if (finding.isEmpty()) {
            reported = null;
        } else if (findingsInARow >= 2) {
            // Once is not enough: a tree from a fuzzy snapshot differs until the log has caught up with it.
            act(finding.get().describe(), generation);
        }
    }

    private void act(String finding, long generation) throws IOException {
        if (reportOnly) {
            if (reported == null) {
                LOG.error("This server goes on serving because orca.onDivergence=report, but {}", finding);
            }
            reported = finding;
        } else if (storage.distrust(finding, generation)) {
            findingsInARow = 0;
            member.leaveRole(finding);
        }
    }
}
