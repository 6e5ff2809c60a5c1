package dev.orca.cli;

import dev.orca.cli.remote.Members;
import dev.orca.cli.remote.Survey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.jspecify.annotations.Nullable;

/** A change of members by hand, for an ensemble without reconfig. It goes one voter at a time, so that any two quorums overlap. */
final class StaticSteps {
    private final Map<Long, QuorumServer> members;
    private final List<String> steps = new ArrayList<>();
    private Majority majority;
    private long leader;
    private boolean interrupts;

    private StaticSteps(Survey survey) throws IOException {
        members = new TreeMap<>(survey.members().byId());
        majority = Majority.of(survey);
        leader = survey.requireLeader();
    }

    static String of(Survey survey, @Nullable QuorumServer joining, @Nullable Long leaving) throws IOException {
        StaticSteps plan = new StaticSteps(survey);
        boolean sameId = joining != null && leaving != null && joining.id == leaving;
        // A voter that is down only raises the quorum, so it goes first.
        boolean leavesFirst = leaving != null && (sameId || !survey.serving().contains(leaving));
        if (leaving != null && leavesFirst) {
            plan.remove(leaving, sameId);
        }
        if (joining != null) {
            plan.add(joining);
        }
        if (leaving != null && !leavesFirst) {
            plan.remove(leaving, false);
        }
        return IntStream.range(0, plan.steps.size())
                        .mapToObj(i -> (i + 1) + ". " + plan.steps.get(i) + "\n")
                        .collect(Collectors.joining())
                + (plan.interrupts
                        ? "With so few voters up, each restart stops the service until that server is back.\n"
                        : "");
    }

    /** What a new server needs before it can start. */
    static String newServer(long id, Collection<QuorumServer> all) {
        return "Start server " + id + " with an empty data folder, " + id
                + " in its myid, the others' settings, and these lines:\n"
                + all.stream().map(one -> "     " + Members.line(one)).collect(Collectors.joining("\n"));
    }

    private void add(QuorumServer joining) {
        if (joining.type == QuorumPeer.LearnerType.PARTICIPANT) {
            // It joins only a leader that a majority of the voters in its own file already follow.
            majority.with(joining.id).require();
        }
        members.put(joining.id, joining);
        steps.add(newServer(joining.id, members.values()) + "\n   Wait until it serves.");
        roll("put its line in zoo.cfg", joining.id);
        majority = joining.type == QuorumPeer.LearnerType.PARTICIPANT
                ? majority.with(joining.id).countingOn(joining.id)
                : majority;
    }

    private void remove(long leaving, boolean idIsReused) {
        members.remove(leaving);
        if (leader == leaving) {
            leader = majority.successorOf(leaving).orElse(leader);
            steps.add("Run: orca leader --to " + leader);
        }
        steps.add("Stop server " + leaving + ", and keep it from starting again.");
        Majority before = majority;
        majority = majority.without(leaving);
        if (!idIsReused) {
            if (!majority.hasTrees()) {
                throw new Failure("refused: without reconfigEnabled=true, a step would leave the data voters no quorum."
                        + " Give the new machine the id " + leaving + " and an empty data folder");
            }
            interrupts |= before.servedOnlyBy(majority.voters()).margin() < 1;
            roll("take the line server." + leaving + " out of zoo.cfg", leaving);
        }
    }

    private void roll(String edit, long except) {
        interrupts |= majority.margin() < 1;
        List<Long> order = members.keySet().stream()
                .filter(id -> id != except)
                .sorted(Comparator.comparing(id -> id == leader))
                .toList();
        steps.add("On servers " + order + ", one at a time and in that order: " + edit
                + ", restart it,\n   and wait until `orca status` shows it serving.");
    }
}
