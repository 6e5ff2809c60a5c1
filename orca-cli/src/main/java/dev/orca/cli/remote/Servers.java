package dev.orca.cli.remote;

import dev.orca.cli.status.Endpoint;
import dev.orca.cli.status.EnsembleStatus;
import dev.orca.cli.status.ServerStatus;
import dev.orca.cli.status.StatusReader;
import dev.orca.server.admin.Description;
import dev.orca.server.admin.FolderProof;
import dev.orca.server.admin.Verb;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The way to an ensemble: the servers that the operator named, and the means to be let in. */
public final class Servers {
    private static final Duration POLL = Duration.ofMillis(50);

    private final List<Endpoint> named;
    private final Map<Endpoint, Path> dataDirs;
    private final List<Credential> credentials;
    private final StatusReader reader;
    private final Duration timeout;
    private final boolean tls;
    private final Map<Endpoint, Long> ids = new HashMap<>();

    /** @param dataDirs of those servers whose folders are on this machine */
    public Servers(
            List<Endpoint> named,
            Map<Endpoint, Path> dataDirs,
            List<Credential> credentials,
            StatusReader reader,
            Duration timeout,
            boolean tls) {
        this.named = Stream.concat(dataDirs.keySet().stream(), named.stream())
                .distinct()
                .toList();
        this.dataDirs = dataDirs;
        this.credentials = credentials;
        this.reader = reader;
        this.timeout = timeout;
        this.tls = tls;
    }

    /** With a server that serves: one on this machine, if there is one. Beside a full reserve only the leader will do. */
    public OperatorSession openAny() throws IOException, InterruptedException {
        for (Endpoint own : dataDirs.keySet()) {
            ServerStatus status = statusOf(own);
            if (status.takesClients()) {
                boolean mayBeStalled = status.role().equals("follower")
                        && !status.votingWitnesses().isEmpty();
                return open(mayBeStalled ? stalledLeader(reader.read(named)).orElse(own) : own);
            }
        }
        EnsembleStatus status = reader.read(named);
        return open(stalledLeader(status)
                .or(() -> status.servers().stream()
                        .filter(ServerStatus::takesClients)
                        .map(ServerStatus::endpoint)
                        .findFirst())
                .orElseThrow(() -> new IOException(status.whyNoneTakesClients())));
    }

    private static Optional<Endpoint> stalledLeader(EnsembleStatus status) {
        return status.leader().filter(leader -> leader.waiting().isPresent()).map(ServerStatus::endpoint);
    }

    /** With the server that takes writes. */
    public OperatorSession openLeader() throws IOException, InterruptedException {
        Description any;
        try (OperatorSession session = openAny()) {
            any = session.ask(Verb.DESCRIBE, Description.class);
            if (any.standalone() || any.id() == any.leader()) {
                return open(session.endpoint());
            }
        }
        return open(survey().requireServing(any.leader()).endpoint());
    }

    /** A data folder that proves nothing is no error, since the credentials may do. */
    public OperatorSession open(Endpoint endpoint) throws IOException, InterruptedException {
        OperatorSession session = new OperatorSession(endpoint, credentials, timeout);
        try {
            Path dataDir = dataDirs.get(endpoint);
            if (dataDir != null) {
                proveFolder(session, dataDir);
            } else if (!dataDirs.isEmpty()) {
                getVouchedFor(session);
            }
        } catch (IOException e) {
            session.close();
            session = new OperatorSession(endpoint, credentials, timeout);
            session.explainRefusalsBy(String.valueOf(e.getMessage()));
        }
        return session;
    }

    private static void proveFolder(OperatorSession session, Path dataDir) throws IOException, InterruptedException {
        try (FolderProof proof = new FolderProof(dataDir)) {
            session.call(Verb.PROVE_FOLDER, proof.word());
        } catch (FileSystemException e) {
            throw new IOException("cannot write to " + dataDir + "; run this there as the server's user", e);
        }
    }

    private void getVouchedFor(OperatorSession session) throws IOException, InterruptedException {
        Endpoint own = reader.read(List.copyOf(dataDirs.keySet())).servers().stream()
                .filter(ServerStatus::takesClients)
                .findFirst()
                .orElseThrow(() -> new IOException("its server is not serving"))
                .endpoint();
        try (OperatorSession voucher = new OperatorSession(own, credentials, timeout)) {
            proveFolder(voucher, Objects.requireNonNull(dataDirs.get(own)));
            session.call(Verb.ADMIT, voucher.call(Verb.VOUCH, session.ask(Verb.CHALLENGE, byte[].class), byte[].class));
        }
    }

    /** Asks every member, named or not. A standalone server has none, and answers under the id that it gives. */
    public Survey survey() throws IOException, InterruptedException {
        try (OperatorSession session = openAny()) {
            Members members = session.members();
            ids.put(session.endpoint(), session.serverId());
            List<Endpoint> all = new ArrayList<>(named);
            members.byId()
                    .values()
                    .forEach(member ->
                            all.add(Endpoint.of(member, session.endpoint().port(), tls)));
            List<Endpoint> asked = all.stream().distinct().toList();
            return new Survey(members, asked, identify(asked));
        }
    }

    public ServerStatus statusOf(Endpoint endpoint) {
        return reader.read(List.of(endpoint)).servers().get(0);
    }

    /** Asks the same addresses again. */
    public Survey again(Survey earlier) throws InterruptedException {
        return new Survey(earlier.members(), earlier.asked(), identify(earlier.asked()));
    }

    /** An address is only a guess at who answers there. */
    private NavigableMap<Long, ServerStatus> identify(List<Endpoint> endpoints) throws InterruptedException {
        NavigableMap<Long, ServerStatus> answers = new TreeMap<>();
        for (ServerStatus status : reader.read(endpoints).servers()) {
            Optional<Long> id = status.alive() ? status.id() : Optional.empty();
            if (id.isEmpty() && status.takesClients()) {
                id = idAt(status.endpoint());
            }
            id.ifPresent(known -> answers.putIfAbsent(known, status));
        }
        return answers;
    }

    private Optional<Long> idAt(Endpoint endpoint) throws InterruptedException {
        if (!ids.containsKey(endpoint)) {
            try (OperatorSession session = new OperatorSession(endpoint, credentials, timeout)) {
                ids.put(endpoint, session.serverId());
            } catch (IOException e) {
                return Optional.empty();
            }
        }
        return Optional.ofNullable(ids.get(endpoint));
    }

    /** Returns the last answers, whether or not they passed in time. */
    public Survey await(Survey asked, Duration patience, Predicate<Survey> done) throws InterruptedException {
        long start = System.nanoTime();
        Survey latest = again(asked);
        while (!done.test(latest) && System.nanoTime() - start < patience.toNanos()) {
            Thread.sleep(POLL.toMillis());
            latest = again(asked);
        }
        return latest;
    }
}
