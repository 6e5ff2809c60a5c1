package dev.orca.cli;

import dev.orca.cli.remote.OperatorSession;
import dev.orca.cli.remote.OperatorSession.DisconnectedException;
import dev.orca.cli.remote.Servers;
import dev.orca.cli.remote.Survey;
import dev.orca.server.admin.Verb;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code orca leader}. */
@Command(name = "leader", description = "Say which server leads, or hand the lead to another.", sortOptions = false)
final class LeaderCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Option(names = "--to", paramLabel = "ID", description = "The voter that is to lead.")
    @Nullable
    Long to;

    @Mixin
    OperatorOptions options = new OperatorOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Servers servers = options.connect();
        Survey survey = servers.survey();
        if (survey.members().byId().isEmpty()) {
            throw new Failure("a standalone server has no leader");
        }
        long leader = to == null ? survey.requireLeader() : handOver(servers, survey, to);
        spec.commandLine()
                .getOut()
                .println("Server " + leader + " leads, at "
                        + survey.requireServing(leader).endpoint());
        return ExitCode.OK;
    }

    static long handOver(Servers servers, Survey before, long successor) throws IOException, InterruptedException {
        if (before.members().get(successor).type != QuorumPeer.LearnerType.PARTICIPANT) {
            throw new Failure("server " + successor + " is an observer, and cannot lead");
        }
        if (before.witnesses().contains(successor)) {
            throw new Failure("server " + successor + " is a witness, and cannot lead");
        }
        before.requireServing(successor);
        long leader = before.requireLeader();
        if (leader == successor) {
            return successor;
        }
        try (OperatorSession session =
                servers.open(before.requireServing(leader).endpoint())) {
            // The handover ends this connection, so a refusal must not be mistaken for that.
            session.ask(Verb.MAY_RECONFIGURE, byte[].class);
            try {
                session.call(Verb.HAND_OVER, successor);
            } catch (DisconnectedException e) {
                // The servers tell how it went.
            }
            // In `stock` no zxid shows a new epoch before its first write, so another leader is proof too.
            long oldEpoch = before.epochOf(leader);
            Survey after = servers.await(
                    before,
                    PATIENCE,
                    now -> now.serving().containsAll(before.serving())
                            && now.leader()
                                    .filter(next -> next != leader || now.epochOf(next) > oldEpoch)
                                    .isPresent());
            if (!after.leader().equals(Optional.of(successor))) {
                throw new Failure("server " + successor + " did not take over; "
                        + after.leader()
                                .map(other -> "server " + other + " leads")
                                .orElse("there is no leader"));
            }
            return successor;
        }
    }
}
