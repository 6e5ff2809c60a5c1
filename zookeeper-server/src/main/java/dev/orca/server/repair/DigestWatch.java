package dev.orca.server.repair;

import dev.orca.core.repair.Divergence;
import dev.orca.core.repair.Message;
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
    private final Divergence divergence =
            new Divergence("report".equalsIgnoreCase(System.getProperty("zookeeper.orca.onDivergence")));
    private volatile @Nullable String reported;
    private long rounds;
    private boolean suspects;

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
        // Observers take turns by their ids.
        if (!member.isVoter()
                && !suspects
                && (++rounds + member.id())
                                % Divergence.observersRounds(
                                        member.otherServers().size() + 1)
                        != 0) {
            return;
        }
        long generation = storage.generation();
        if (!(own.digests() instanceof Message.Digests before)) {
            divergence.startOver();
            return;
        }
        Map<Long, Message.Digests> others =
                peers.ask(member.otherVoters(), new Message.AskDigests(), Message.Digests.class, Repair.STATUS_TIMEOUT);
        suspects = Divergence.isSuspected(before, others);
        if (suspects) {
            // Election connections are not kept up between elections.
            member.otherVoters().forEach(wire::connect);
        }
        Divergence.Verdict verdict = divergence.judge(before, others, member::isQuorum);
        switch (verdict.action()) {
            case CLEAR -> reported = null;
            case WAIT -> {}
            case REPORT -> report(verdict.finding());
            case RESYNC -> resync(verdict.finding(), generation);
        }
    }

    private void report(String finding) {
        if (reported == null) {
            LOG.error("This server goes on serving because orca.onDivergence=report, but {}", finding);
        }
        reported = finding;
    }

    private void resync(String finding, long generation) throws IOException {
        if (storage.distrust(finding, generation)) {
            divergence.startOver();
        }
    }
}
