package dev.orca.saucr;

import dev.orca.cad.Coordinator;
import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.Quorum;
import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadRule;
import dev.orca.cad.Reporter;
import dev.orca.cad.Status;
import dev.orca.cad.WriteRule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * SAUCR servers under leader 1, with a narrator. Messages take no time, the disk takes a millisecond, and nothing is
 * flushed in the background.
 */
final class Ensemble {
    private static final long MS = 1_000_000;
    private static final LeaseTimes TIMES = LeaseTimes.DEFAULT;

    private final List<Server> servers;
    private final Server leader;
    private final Coordinator coordinator;
    private final StringBuilder transcript = new StringBuilder();
    private long now = MS;
    private long acknowledged;
    private boolean fast;
    private List<Long> marked = List.of();

    private Ensemble(int size) {
        servers = LongStream.rangeClosed(1, size).mapToObj(Server::new).toList();
        leader = servers.get(0);
        Quorum quorum =
                Quorum.majority(servers.stream().map(server -> server.id).collect(Collectors.toSet()));
        coordinator = new Coordinator(1, Mode.SAUCR, TIMES, quorum, new FastQuorum(TIMES.heartbeat()), 0, 0);
        coordinator.useWriteRule(WriteRule.SAUCR);
        servers.stream().skip(1).forEach(server -> coordinator.joined(server.id, 0));
    }

    /** At 300 ms, after one write, with a blank transcript. */
    static Ensemble fast(int size) {
        Ensemble ensemble = new Ensemble(size).write().until(300);
        ensemble.transcript.setLength(0);
        return ensemble;
    }

    Ensemble until(long ms) {
        while (now < ms * MS) {
            now += MS;
            servers.forEach(Server::finishDiskWork);
            settle();
        }
        return this;
    }

    Ensemble write() {
        leader.append(leader.received + 1);
        coordinator.proposed(leader.received);
        say("> write " + leader.received);
        return settle();
    }

    /** The server runs on, but no message gets in or out. */
    Ensemble silence(int id) {
        say("> %d falls silent".formatted(id));
        servers.get(id - 1).silent = true;
        return this;
    }

    Ensemble disconnect(int id) {
        say("> the socket to %d breaks".formatted(id));
        servers.get(id - 1).silent = true;
        servers.get(id - 1).marker.leaderSays(false, now);
        coordinator.left(id);
        return settle();
    }

    Ensemble reconnect(int id) {
        say("> %d reconnects".formatted(id));
        servers.get(id - 1).silent = false;
        coordinator.joined(id, servers.get(id - 1).persisted);
        return settle();
    }

    String transcript() {
        return transcript.toString();
    }

    private Ensemble settle() {
        for (int round = 0; round < 3; round++) {
            lead();
            servers.stream().skip(1).forEach(Server::follow);
        }
        List<Long> set = servers.stream()
                .filter(server -> server.markerOnDisk)
                .map(server -> server.id)
                .toList();
        if (!set.equals(marked)) {
            marked = set;
            say("markers on " + set);
        }
        return this;
    }

    private void lead() {
        leader.marker.leaderSays(coordinator.fast(), now);
        coordinator.ownProgress(leader.advance());
        coordinator.advance(now);
        if (fast != coordinator.fast()) {
            fast = coordinator.fast();
            say(fast ? "fast mode" : "slow mode");
        }
        while (acknowledged < coordinator.committed()) {
            acknowledged++;
            String source = coordinator.persistedByQuorum() >= acknowledged ? "disk" : "memory";
            say("%d is acknowledged from %s".formatted(acknowledged, source));
        }
    }

    private void say(String text) {
        transcript.append("%d ms  %s\n".formatted(now / MS, text));
    }

    private final class Server {
        final long id;
        final Marker marker = new Marker(TIMES.heartbeat());
        final Reporter reporter = new Reporter(new ReadGate(ReadRule.LOCAL, false, 0), TIMES, false);
        Marker.Write markerWrite = Marker.Write.NONE;
        boolean markerOnDisk;
        boolean silent;
        long sent;
        long received;
        long flushing;
        long persisted;

        Server(long id) {
            this.id = id;
        }

        void append(long through) {
            received = through;
            marker.appended(now);
        }

        void follow() {
            boolean proposals = sent < leader.received;
            sent = leader.received;
            Optional<Status> news = coordinator.statusFor(id, proposals, now);
            if (silent || leader.silent) {
                advance();
                return;
            }
            if (received < leader.received) {
                append(leader.received);
            }
            news.ifPresent(status -> {
                reporter.status(status);
                marker.leaderSays(status.fast(), now);
            });
            reporter.report(advance(), !marker.vouching(), now)
                    .ifPresent(report -> coordinator.report(id, report, now));
        }

        Progress advance() {
            Marker.Write write = marker.advance(received, persisted, now);
            if (write != Marker.Write.NONE) {
                markerWrite = write;
            }
            if (!marker.vouching()) {
                flushing = received;
            }
            return new Progress(received, Math.max(marker.vouched(), persisted), persisted);
        }

        void finishDiskWork() {
            persisted = flushing;
            if (markerWrite != Marker.Write.NONE) {
                markerOnDisk = markerWrite == Marker.Write.SET;
                markerWrite = Marker.Write.NONE;
                marker.written();
            }
        }
    }
}
