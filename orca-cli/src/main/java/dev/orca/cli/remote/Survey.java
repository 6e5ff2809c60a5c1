package dev.orca.cli.remote;

import dev.orca.cli.status.Endpoint;
import dev.orca.cli.status.EnsembleStatus;
import dev.orca.cli.status.ServerStatus;
import dev.orca.core.Zxids;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The members of an ensemble, and what they said at about the same time.
 *
 * @param answers by id, of those that answered
 */
public record Survey(Members members, List<Endpoint> asked, NavigableMap<Long, ServerStatus> answers) {
    public Set<Long> serving() {
        return answers.entrySet().stream()
                .filter(answer -> answer.getValue().ready())
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Those that say so, and those with a vote that the others know of. */
    public Set<Long> witnesses() {
        Set<Long> witnesses = new TreeSet<>();
        answers.values().forEach(answer -> witnesses.addAll(answer.votingWitnesses()));
        answers.forEach((id, answer) -> {
            if (answer.isWitness()) {
                witnesses.add(id);
            } else {
                witnesses.remove(id);
            }
        });
        return witnesses;
    }

    public EnsembleStatus status() {
        return new EnsembleStatus(List.copyOf(answers.values()));
    }

    public Optional<Long> leader() {
        Optional<ServerStatus> leader = status().leader();
        return answers.keySet().stream().filter(id -> leader.equals(answer(id))).findAny();
    }

    public long requireLeader() throws IOException {
        return leader().orElseThrow(() -> new IOException("no leader answers; if there is one, name it with --server"));
    }

    /** Zero if it is not known. */
    public long zxidOf(long id) {
        return answer(id).flatMap(ServerStatus::appliedZxid).orElse(0L);
    }

    public long epochOf(long id) {
        return Zxids.epoch(zxidOf(id));
    }

    public Optional<ServerStatus> answer(long id) {
        return Optional.ofNullable(answers.get(id));
    }

    public ServerStatus requireServing(long id) throws IOException {
        return answer(id)
                .filter(ServerStatus::ready)
                .orElseThrow(() -> new IOException("server " + id
                        + " is not serving, or cannot be reached from here; if it is up, name it with --server"));
    }
}
