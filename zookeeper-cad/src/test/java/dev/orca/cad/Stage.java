package dev.orca.cad;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/**
 * Leader 1, followers 2 and 3 and observer 4, with a narrator. Messages take no time unless told to, a flush takes a
 * millisecond, and nothing is flushed in the background.
 */
final class Stage {
    static final long MS = 1_000_000;
    private static final long START = 1_000 * MS;
    private static final long FLUSH_MS = 1;

    static final MemoryQuorum NEVER_FAST = new MemoryQuorum() {
        @Override
        public boolean observe(Quorum quorum, int promptVoters, long now) {
            return false;
        }

        @Override
        public long safeThrough(Quorum quorum, LongUnaryOperator vouchedBy) {
            return 0;
        }
    };

    private record Delivery(long arrivesAt, long proposalsThrough, Optional<Status> status) {}

    private record Answer(long arrivesAt, Report report) {}

    private final Coordinator coordinator;
    /** The path that each zxid changes; the first entry stands for the history before the epoch. */
    private final List<String> log = new ArrayList<>(List.of("", ""));

    private final List<Server> servers = new ArrayList<>();
    private final Map<String, String> facts = new HashMap<>();
    private final StringBuilder transcript = new StringBuilder();
    private final List<Status> statuses = new ArrayList<>();
    private long linkNanos;
    private long now = START;
    private long acknowledged = 1;

    Stage(Mode mode, long quietMs) {
        Quorum quorum = Quorum.majority(Set.of(1L, 2L, 3L));
        coordinator = new Coordinator(1, mode, LeaseTimes.DEFAULT, quorum, NEVER_FAST, 1, START + quietMs * MS);
        coordinator.useWriteRule(mode.writes());
        for (int id = 1; id <= 4; id++) {
            servers.add(new Server(id, mode));
            if (id > 1) {
                coordinator.joined(id, 1);
            }
        }
        settle();
    }

    /** A stage on which all leases have been granted, with a blank transcript that starts at 100 ms. */
    static Stage settled(Mode mode) {
        Stage stage = new Stage(mode, 0).until(100);
        stage.forget();
        return stage;
    }

    /** Blanks the transcript and the list of statuses. */
    void forget() {
        transcript.setLength(0);
        statuses.clear();
    }

    Stage linksTake(long oneWayMs) {
        linkNanos = oneWayMs * MS;
        return this;
    }

    Stage until(long ms) {
        while (now < START + ms * MS) {
            now += FLUSH_MS * MS;
            servers.forEach(Server::finishFlush);
            settle();
        }
        return this;
    }

    Stage write(String path) {
        log.add(path);
        long zxid = log.size() - 1;
        say("> write %s, zxid %d".formatted(path, zxid));
        server(1).receive(zxid);
        coordinator.proposed(zxid);
        return settle();
    }

    Stage read(int id, String path) {
        say("> read %s on %d".formatted(path, id));
        Server server = server(id);
        server.reads.add(new Read(path, server.gate.admit(Footprint.of(path), now)));
        server.serve();
        return settle();
    }

    /** Messages to the server queue up, and it sends none. */
    Stage cutOff(int id) {
        say("> cut off " + id);
        server(id).cutOff = true;
        return this;
    }

    Stage closeSocket(int id) {
        say("> the leader's socket to %d closes".formatted(id));
        server(id).cutOff = true;
        coordinator.left(id);
        return settle();
    }

    Stage heal(int id) {
        say("> heal " + id);
        server(id).cutOff = false;
        return settle();
    }

    Stage handBack(int id) {
        say("> %d hands its lease back".formatted(id));
        server(id).reporter.handBack();
        return settle();
    }

    String transcript() {
        return transcript.toString();
    }

    List<Status> statuses() {
        return statuses;
    }

    List<Integer> leaseHolders() {
        return servers.stream()
                .filter(server -> server.gate.leased(now))
                .map(server -> server.id)
                .toList();
    }

    private Stage settle() {
        // A question and its answer, then a demand and its answer, is the longest exchange.
        for (int round = 0; round < 4; round++) {
            lead();
            servers.stream().skip(1).forEach(Server::follow);
        }
        for (Server server : servers) {
            fact("lease " + server.id, server.id + (server.gate.leased(now) ? " has a lease" : " has no lease"));
        }
        fact("active set", "active set of " + coordinator.activeSetSize());
        return this;
    }

    private void lead() {
        Server leader = server(1);
        coordinator.ownProgress(leader.progress());
        coordinator.ask(1, leader.gate.question());
        coordinator.demand(leader.gate.demand());
        coordinator.advance(now);
        leader.gate.applying(coordinator.committed());
        while (acknowledged < coordinator.committed()) {
            say("zxid %d is acknowledged".formatted(++acknowledged));
        }
        fact("durable", "durable through " + coordinator.durable());
        leader.gate.durableThrough(coordinator.durable());
        leader.gate.leaseEndsAt(coordinator.leaseEnd());
        leader.gate.answered(coordinator.answered());
        leader.flushIfAsked(coordinator.writes(), coordinator.flushThrough());
        leader.serve();
        for (Server learner : servers.subList(1, servers.size())) {
            Optional<Status> status = coordinator.statusFor(learner.id, learner.sent < leader.received, now);
            learner.sent = leader.received;
            learner.inbox.add(new Delivery(now + linkNanos, learner.sent, status));
            status.ifPresent(statuses::add);
        }
    }

    /** Tells a change, but not the first value, which is where the story starts. */
    private void fact(String subject, String text) {
        String before = facts.put(subject, text);
        if (before != null && !before.equals(text)) {
            say(text);
        }
    }

    private void say(String text) {
        transcript.append("%d ms  %s\n".formatted((now - START) / MS, text));
    }

    private Server server(int id) {
        return servers.get(id - 1);
    }

    private static final class Read {
        final String path;
        final ReadGate.Wait wait;
        long version = -1;
        long heldFor;

        Read(String path, ReadGate.Wait wait) {
            this.path = path;
            this.wait = wait;
        }
    }

    private final class Server {
        final int id;
        final ReadGate gate;
        final Reporter reporter;
        final ArrayDeque<Delivery> inbox = new ArrayDeque<>();
        final ArrayDeque<Answer> outbox = new ArrayDeque<>();
        final List<Read> reads = new ArrayList<>();
        boolean cutOff;
        long sent = 1;
        long received = 1;
        long flushing = 1;
        long persisted = 1;

        Server(int id, Mode mode) {
            this.id = id;
            this.gate = new ReadGate(mode.reads(), id == 1, 1);
            this.reporter = new Reporter(gate, LeaseTimes.DEFAULT, mode.leased());
        }

        void receive(long through) {
            while (received < through) {
                received++;
                gate.received(received, Footprint.of(log.get((int) received)));
            }
        }

        void follow() {
            if (cutOff) {
                return;
            }
            while (!inbox.isEmpty() && inbox.element().arrivesAt() <= now) {
                Delivery delivery = inbox.remove();
                receive(delivery.proposalsThrough());
                delivery.status().ifPresent(status -> {
                    gate.applying(status.committed());
                    reporter.status(status);
                });
            }
            flushIfAsked(reporter.writes(), reporter.flushThrough());
            serve();
            reporter.report(progress(), !reporter.writes().acknowledgesEarly(), now)
                    .ifPresent(report -> outbox.add(new Answer(now + linkNanos, report)));
            while (!outbox.isEmpty() && outbox.element().arrivesAt() <= now) {
                coordinator.report(id, outbox.remove().report(), now);
            }
        }

        void flushIfAsked(WriteRule rule, long flushThrough) {
            if (!rule.acknowledgesEarly() || flushThrough > persisted) {
                flushing = received;
            }
        }

        void finishFlush() {
            persisted = flushing;
        }

        void serve() {
            for (Read read : List.copyOf(reads)) {
                if (read.version < 0 && gate.ready(read.wait)) {
                    read.version =
                            Math.max(0, log.subList(0, (int) gate.applied() + 1).lastIndexOf(read.path));
                    read.heldFor = gate.hold(Footprint.of(read.path));
                    gate.demand(read.heldFor);
                }
                if (read.version >= 0 && gate.durable() >= read.heldFor) {
                    say("%d answers: %s %s"
                            .formatted(id, read.path, read.version == 0 ? "is absent" : "has zxid " + read.version));
                    reads.remove(read);
                }
            }
        }

        Progress progress() {
            return new Progress(received, persisted, persisted);
        }
    }
}
