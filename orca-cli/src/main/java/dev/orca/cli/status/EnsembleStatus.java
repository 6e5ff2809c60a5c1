package dev.orca.cli.status;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The answers of several servers, taken at about the same time, and what follows from them. */
public record EnsembleStatus(List<ServerStatus> servers) {
    private static final String WHITELIST_ADVICE = "add mntr to 4lw.commands.whitelist in zoo.cfg";
    private static final int EPOCH_SHIFT = 32;

    /**
     * Counts no server twice. An answer that gives no id, from an address that several members seem to share, is at most
     * the one's that we run beside.
     *
     * @param ids of the members whose addresses these were taken to be, in the same order
     */
    public EnsembleStatus attributedTo(List<Long> ids, long ownId) {
        List<InetSocketAddress> addresses =
                servers.stream().map(server -> server.endpoint().resolve()).toList();
        List<ServerStatus> attributed = new ArrayList<>();
        for (int i = 0; i < servers.size(); i++) {
            ServerStatus answer = servers.get(i);
            long meant = ids.get(i);
            boolean doubtful = answer.alive()
                    && answer.id().isEmpty()
                    && meant != ownId
                    && Collections.frequency(addresses, addresses.get(i)) > 1;
            attributed.add(
                    doubtful
                            ? ServerStatus.down(
                                    answer.endpoint(),
                                    "server " + meant
                                            + " cannot be asked from here, since another has the same address")
                            : answer.ifFrom(meant));
        }
        return new EnsembleStatus(attributed);
    }

    public Verdict alive() {
        return all(ServerStatus::alive, "alive");
    }

    public Verdict ready() {
        return all(ServerStatus::ready, "ready");
    }

    public String whyNoneTakesClients() {
        return ready().yes() ? "a witness takes no clients; name a server that holds the tree" : ready().reason();
    }

    /** Ready, and with no tree that is known to differ from the others. */
    public Verdict healthy() {
        return servers.stream()
                .filter(server -> server.text("orca_diverged").isPresent())
                .findFirst()
                .map(server -> new Verdict(false, "diverged: " + server.endpoint()))
                .orElseGet(this::ready);
    }

    private Verdict all(Predicate<ServerStatus> test, String word) {
        String failed = servers.stream()
                .filter(test.negate())
                .map(server -> server.endpoint() + " (" + server.failure().orElse(server.role()) + ")")
                .collect(Collectors.joining(", "));
        return failed.isEmpty() ? new Verdict(true, word) : new Verdict(false, "not " + word + ": " + failed);
    }

    /** Whether a majority of intact voters goes on serving without this server. A server not asked counts as down. */
    public Verdict safeToStop(ServerStatus target) {
        Optional<ServerStatus> leader = leader();
        if (leader.isEmpty()) {
            return new Verdict(false, "not safe to stop: none of the servers asked is a leader");
        }
        Optional<Long> voters = leader.get().number("quorum_size");
        Optional<Long> followers = leader.get().number("synced_followers");
        if (voters.isEmpty() || followers.isEmpty()) {
            return new Verdict(false, "not safe to stop: the leader does not say how many vote; " + WHITELIST_ADVICE);
        }
        Predicate<ServerStatus> stays = server -> server.votes() && !server.recovering() && !isSame(server, target);
        long seen = count(stays);
        // A follower can still answer after the leader has given it up, and one server can be named twice.
        long remaining = Math.min(seen, followers.get() + (target.votes() ? 0 : 1));
        long majority = voters.get() / 2 + 1;
        boolean safe = remaining >= majority;
        boolean onReserve = safe && count(stays.and(server -> !server.isWitness())) < majority;
        return new Verdict(
                safe,
                "%s to stop %s: %d of %d voters would go on serving, and %d must"
                                .formatted(
                                        safe ? "safe" : "not safe",
                                        target.endpoint(),
                                        remaining,
                                        voters.get(),
                                        majority)
                        + (onReserve ? "; writes would go on only while the witness's reserve lasts" : ""));
    }

    private long count(Predicate<ServerStatus> test) {
        return servers.stream()
                .filter(test)
                .map(server -> server.id()
                        .map(String::valueOf)
                        .orElse(server.endpoint().toString()))
                .distinct()
                .count();
    }

    private static boolean isSame(ServerStatus one, ServerStatus other) {
        return one.endpoint().equals(other.endpoint())
                || (one.id().isPresent() && one.id().equals(other.id()));
    }

    /** A deposed leader may not know it yet, so of two the one with the later zxid counts. */
    public Optional<ServerStatus> leader() {
        return servers.stream()
                .filter(server -> server.role().equals("leader"))
                .max(Comparator.comparing(server -> server.appliedZxid().orElse(0L)));
    }

    /** Transactions behind the leader. Zxids of different epochs have no distance, and a witness applies nothing. */
    public Optional<Long> lag(ServerStatus server) {
        return leader().filter(any -> !server.isWitness())
                .flatMap(ServerStatus::appliedZxid)
                .flatMap(ahead -> server.appliedZxid()
                        .filter(own -> own >> EPOCH_SHIFT == ahead >> EPOCH_SHIFT)
                        .map(own -> Math.max(0, ahead - own)));
    }

    /** What an operator should know beyond the table, one line each. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (ServerStatus server : servers) {
            String prefix = server.endpoint() + ": ";
            server.failure().ifPresent(failure -> notes.add(prefix + failure));
            if (server.mntrRefused()) {
                notes.add(prefix + "mntr is refused, so most columns are empty; " + WHITELIST_ADVICE);
            }
            server.text("orca_mode_reason")
                    .ifPresent(reason -> notes.add(prefix + "configured as "
                            + server.text("orca_configured_mode").orElse("another mode") + ", but " + reason));
            server.reserve()
                    .filter(any -> server.isWitness())
                    .ifPresent(reserve -> notes.add(prefix + "witness, " + reserve.describe()));
            server.waiting().ifPresent(sentence -> notes.add(prefix + sentence));
            server.text("orca_diverged").ifPresent(sentence -> notes.add(prefix + sentence));
            if (server.number("orca_indexes_failing").orElse(0L) > 0) {
                server.indexes().forEach((name, state) -> {
                    if (state.contains(":")) {
                        notes.add(prefix + "index " + name + " is " + state);
                    }
                });
            }
            server.text("orca_last_repair").ifPresent(sentence -> notes.add(prefix + "last repair: " + sentence));
        }
        leader().flatMap(leader -> leader.number("orca_floor_zxid"))
                .filter(floor -> floor >= 0)
                .ifPresent(floor -> notes.add("The floor is 0x" + Long.toHexString(floor)
                        + ": a quorum of data voters has all up to there on disk."));
        leader().flatMap(ServerStatus::reserve).flatMap(ReserveStatus::outlook).ifPresent(notes::add);
        leader().flatMap(leader -> leader.text("orca_saucr_state"))
                .ifPresent(state -> notes.add(
                        state.equals("fast")
                                ? "SAUCR is in fast mode: writes are acknowledged from memory."
                                : "SAUCR is in slow mode: writes wait for the disk."));
        return notes;
    }
}
