package dev.orca.cli;

import dev.orca.cli.remote.Members;
import dev.orca.cli.remote.OperatorSession;
import dev.orca.cli.remote.Servers;
import dev.orca.cli.remote.Survey;
import dev.orca.server.admin.Description;
import dev.orca.server.admin.Verb;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.zookeeper.server.quorum.QuorumPeer.LearnerType;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.jspecify.annotations.Nullable;

/**
 * Adds a server, removes one, or both, by ZooKeeper's reconfig. Each step is checked against fresh answers and is
 * conditional on the version that was checked. A change that broke off goes on where it was when it is run again.
 */
final class MemberChange {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration SETTLING = Duration.ofSeconds(60);

    private final Servers servers;
    private final PrintWriter out;
    private final Progress progress;
    private final Duration patience;

    MemberChange(Servers servers, PrintWriter out, Progress progress, Duration patience) {
        this.servers = servers;
        this.out = out;
        this.progress = progress;
        this.patience = patience;
    }

    void run(@Nullable QuorumServer joining, @Nullable Long replaced) throws IOException, InterruptedException {
        Survey survey = servers.survey();
        Long leaving =
                joining != null && replaced != null && joining.id == replaced && awaitsVote(survey.members(), joining)
                        ? null
                        : replaced;
        check(survey, joining, leaving);
        try (OperatorSession session = servers.openAny()) {
            if (!session.ask(Verb.DESCRIBE, Description.class).reconfigEnabled()) {
                out.print(StaticSteps.of(survey, joining, leaving));
                out.flush();
                throw new Failure("nothing was changed: without reconfigEnabled=true, take the steps above by hand");
            }
            session.ask(Verb.MAY_RECONFIGURE, byte[].class);
        }
        Long stillLeaving = leaving;
        if (leaving != null && (joining == null || joining.id == leaving)) {
            survey = reconfigure(survey, null, leaving);
            stillLeaving = null;
        }
        if (joining != null) {
            survey = catchUp(survey, joining);
            boolean promotes = joining.type == LearnerType.PARTICIPANT
                    && !survey.members().voters().contains(joining.id);
            if (promotes || stillLeaving != null) {
                survey = reconfigure(survey, promotes ? joining : null, stillLeaving);
            }
        }
        out.println(Majority.of(survey).describe());
    }

    /** A replacement under the same id that has come this far has only the adding left to do. */
    private static boolean awaitsVote(Members members, QuorumServer joining) {
        QuorumServer known = members.byId().get(joining.id);
        return known != null
                && joining.type == LearnerType.PARTICIPANT
                && Members.line(known).equals(Members.line(Members.as(LearnerType.OBSERVER, joining)));
    }

    private static void check(Survey survey, @Nullable QuorumServer joining, @Nullable Long leaving)
            throws IOException {
        Members members = survey.members();
        if (members.byId().isEmpty()) {
            throw new Failure(
                    "a standalone server has no members; the runbook on growing says how to make three of it");
        }
        if (members.weighted()) {
            throw new Failure(
                    "this ensemble has groups, which a change of members must rewrite; use `orca cli reconfig -file`");
        }
        Majority after = Majority.of(survey);
        if (leaving != null) {
            members.get(leaving);
            after = after.without(leaving);
        }
        if (joining != null) {
            boolean reusesId = leaving != null && leaving == joining.id;
            if (reusesId) {
                after.require();
            }
            checkLine(members, joining, reusesId);
            after = joining.type == LearnerType.PARTICIPANT
                    ? after.with(joining.id).countingOn(joining.id)
                    : after;
        }
        requireSafe(survey, after);
    }

    private static void requireSafe(Survey before, Majority after) {
        after.require();
        if (!after.voters().equals(before.members().voters())) {
            after.requireTrees();
        }
    }

    private static void checkLine(Members members, QuorumServer joining, boolean reusesId) {
        if (joining.clientAddr == null
                && members.byId().values().stream().allMatch(other -> other.clientAddr != null)) {
            throw new IllegalArgumentException("the line needs its client port, as in ;2181, and quotes around it all");
        }
        QuorumServer known = members.byId().get(joining.id);
        boolean unchanged =
                known != null && Members.line(Members.as(joining.type, known)).equals(Members.line(joining));
        if (reusesId && known != null && unchanged && known.type == joining.type) {
            throw new Failure(
                    "server " + joining.id
                            + " has that line already; start it with an empty data folder, and it fills itself from the others");
        }
        if (known != null
                && !reusesId
                && (!unchanged || (known.type != joining.type && known.type == LearnerType.PARTICIPANT))) {
            throw new Failure(
                    "there is a " + Members.line(known) + " already; use `orca member replace`, or another id");
        }
        for (QuorumServer other : members.byId().values()) {
            if (other.id != joining.id && !Collections.disjoint(peerAddresses(joining), peerAddresses(other))) {
                throw new Failure("server " + other.id + " has one of those addresses; remove it first");
            }
        }
    }

    /** ZooKeeper's own check leaves out those on loopback. */
    private static List<InetSocketAddress> peerAddresses(QuorumServer member) {
        return Stream.of(member.addr, member.electionAddr)
                .flatMap(all -> all.getAllAddresses().stream())
                .toList();
    }

    private Survey catchUp(Survey start, QuorumServer joining) throws IOException, InterruptedException {
        Survey survey = start.members().byId().containsKey(joining.id)
                ? start
                : reconfigure(start, Members.as(LearnerType.OBSERVER, joining), null);
        if (!survey.serving().contains(joining.id)) {
            out.println(
                    StaticSteps.newServer(joining.id, survey.members().byId().values()));
        }
        long began = System.nanoTime();
        while (true) {
            // Under writes it never has the newest, so it must have what the leader had a moment ago.
            long target = survey.leader().map(survey::zxidOf).orElse(Long.MAX_VALUE);
            Thread.sleep(POLL.toMillis());
            survey = servers.again(survey);
            if (survey.leader().isPresent()
                    && survey.serving().contains(joining.id)
                    && (survey.witnesses().contains(joining.id) || survey.zxidOf(joining.id) >= target)) {
                requireSameMode(survey, joining);
                out.println("Server " + joining.id + " has caught up.");
                return survey;
            }
            String state = survey.answer(joining.id)
                    .map(one -> one.ready() ? "catching up" : one.waiting().orElse("not serving yet"))
                    .orElse("no answer yet");
            if (System.nanoTime() - began > patience.toNanos()) {
                throw new Failure("server " + joining.id + " has not caught up (" + state
                        + "), and has no vote; run this again to go on, or remove it");
            }
            progress.report(() -> "Waiting for server " + joining.id + ": " + state);
        }
    }

    /** One voter with a weaker mode would change what the whole ensemble promises. */
    private static void requireSameMode(Survey survey, QuorumServer joining) throws IOException {
        String its = survey.requireServing(joining.id).configuredMode();
        String theirs = survey.requireServing(survey.requireLeader()).configuredMode();
        if (joining.type == LearnerType.PARTICIPANT && !its.equals(theirs) && !its.isEmpty() && !theirs.isEmpty()) {
            throw new Failure(
                    "server %d gets no vote while it has mode %s and the leader %s; restart it with that, and run this again"
                            .formatted(joining.id, its, theirs));
        }
    }

    private Survey reconfigure(Survey checked, @Nullable QuorumServer joining, @Nullable Long leaving)
            throws IOException, InterruptedException {
        Majority after = Majority.of(checked);
        after = leaving == null ? after : after.without(leaving);
        after = joining != null && joining.type == LearnerType.PARTICIPANT ? after.with(joining.id) : after;
        requireSafe(checked, after);
        long leader = leaving != null && leaving == checked.requireLeader()
                ? takeLeadFrom(checked, leaving)
                : checked.requireLeader();
        try (OperatorSession session =
                servers.open(checked.requireServing(leader).endpoint())) {
            session.reconfigure(
                    joining == null ? null : Members.line(joining),
                    leaving == null ? null : leaving.toString(),
                    checked.members().version());
        } catch (OperatorSession.DisconnectedException e) {
            // The members tell how it went.
        }
        Survey survey = awaitChange(checked, joining, leaving);
        if (joining != null) {
            out.println("Server " + joining.id + " is "
                    + (joining.type == LearnerType.PARTICIPANT ? "a voter." : "an observer."));
        }
        if (leaving != null) {
            out.println("Server " + leaving + " is no member. Stop it"
                    + (checked.witnesses().contains(leaving) ? "." : ": until then it still serves clients."));
        }
        return survey;
    }

    private long takeLeadFrom(Survey survey, long leaving) throws IOException, InterruptedException {
        Optional<Long> successor = Majority.of(survey).successorOf(leaving);
        try {
            return successor.isEmpty() ? leaving : LeaderCommand.handOver(servers, survey, successor.get());
        } catch (IOException | Failure e) {
            // The reconfig then picks one, and costs an election.
            return surveyOnceServing().requireLeader();
        }
    }

    private Survey awaitChange(Survey before, @Nullable QuorumServer joining, @Nullable Long leaving)
            throws IOException, InterruptedException {
        Survey survey = surveyOnceServing();
        Map<Long, QuorumServer> now = survey.members().byId();
        if (survey.members().version() == before.members().version()
                || (leaving != null && now.containsKey(leaving))
                || (joining != null && survey.members().get(joining.id).type != joining.type)) {
            throw new Failure("the change has not taken effect; see `orca member list`, and run this again");
        }
        // A new voter leaves its role to take the next, and others may too.
        return servers.await(
                survey,
                SETTLING,
                latest -> latest.leader().isPresent()
                        && latest.serving()
                                .containsAll(before.serving().stream()
                                        .filter(now::containsKey)
                                        .filter(survey.answers()::containsKey)
                                        .toList())
                        && (joining == null
                                || joining.type == LearnerType.OBSERVER
                                || latest.answer(joining.id)
                                        .filter(one -> !one.votes())
                                        .isEmpty()));
    }

    private Survey surveyOnceServing() throws IOException, InterruptedException {
        for (long start = System.nanoTime(); ; Thread.sleep(POLL.toMillis())) {
            try {
                Survey survey = servers.survey();
                survey.requireLeader();
                return survey;
            } catch (IOException e) {
                if (System.nanoTime() - start > SETTLING.toNanos()) {
                    throw e;
                }
                progress.report(() -> "Waiting for a leader");
            }
        }
    }
}
