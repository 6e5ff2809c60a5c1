package dev.orca.cli;

import dev.orca.server.config.ZooCfg;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.server.quorum.flexible.QuorumHierarchical;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;

/**
 * How many of an ensemble's voters are witnesses, which its {@code server.N} lines do not say.
 *
 * @param named the voting witnesses whose ids are known
 */
record Layout(QuorumVerifier quorum, Set<Long> named, int witnesses) {
    /**
     * @param files of different servers of one ensemble
     * @param declared the ids that the operator calls witnesses
     */
    static Layout of(List<ZooCfg> files, Set<Long> declared) {
        QuorumVerifier quorum = files.get(0).getQuorumVerifier();
        Set<Long> voters = quorum.getVotingMembers().keySet();
        Set<Long> named = new TreeSet<>(declared);
        if (!quorum.getAllMembers().keySet().containsAll(declared)) {
            throw new IllegalArgumentException("--witnesses must name some of the servers "
                    + new TreeSet<>(quorum.getAllMembers().keySet()));
        }
        int withoutId = 0;
        for (ZooCfg file : files) {
            if (!file.getQuorumVerifier().getVotingMembers().keySet().equals(voters)) {
                throw new Failure(file.getConfigFilename() + " lists other voters than "
                        + files.get(0).getConfigFilename());
            }
            boolean witness = file.orca().witness();
            if (!Files.exists(file.getDataDir().toPath().resolve("myid"))) {
                withoutId += witness ? 1 : 0;
            } else if (witness) {
                named.add(file.getServerId());
            } else if (declared.contains(file.getServerId())) {
                throw new Failure(file.getConfigFilename() + " is server " + file.getServerId()
                        + "'s, and lacks orca.witness=true");
            }
        }
        named.retainAll(voters);
        // A file without an id may be that of a declared witness.
        return new Layout(quorum, named, named.size() + Math.max(0, withoutId - declared.size()));
    }

    private int voters() {
        return quorum.getVotingMembers().size();
    }

    private int majority() {
        return voters() / 2 + 1;
    }

    private boolean weighted() {
        return quorum instanceof QuorumHierarchical;
    }

    void requireDataQuorum() {
        Set<Long> dataVoters = new HashSet<>(quorum.getVotingMembers().keySet());
        dataVoters.removeAll(named);
        if (witnesses > 0 && !(weighted() ? quorum.containsQuorum(dataVoters) : voters() - witnesses >= majority())) {
            throw new Failure(
                    "the data voters must be a quorum without the witnesses, but only %d of %d voters hold the tree"
                            .formatted(voters() - witnesses, voters()));
        }
    }

    /** Empty without witnesses. */
    List<String> lines() {
        if (witnesses == 0) {
            return List.of();
        }
        String layout = "  layout:  %d data voters and %d %s%s"
                .formatted(
                        voters() - witnesses,
                        witnesses,
                        witnesses == 1 ? "witness" : "witnesses",
                        named.size() == witnesses ? " " + named : "");
        if (weighted()) {
            return List.of(
                    layout,
                    "  price:   while the data voters that are up are no quorum, writes last as long as the reserve");
        }
        int mayFail = voters() - majority();
        return List.of(
                layout,
                "           survives the loss of any %d of the voters, and so of a site that has no more"
                        .formatted(mayFail),
                "  price:   with fewer than %d data voters up, writes last as long as the reserve"
                        .formatted(majority()));
    }
}
