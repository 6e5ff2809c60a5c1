package dev.orca.bench.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.core.repair.Message;
import dev.orca.server.repair.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** What an observer does on the election ports: it asks who leads, and in Orca compares digests. Owned by its thread. */
final class Canvass implements AutoCloseable {
    private static final int FOLLOWING = 1;
    private static final int LEADING = 2;
    private static final int VOTE_VERSION = 2;
    private static final int VOTE_HEAD_BYTES = 44;

    /** ZooKeeper's, which doubles with each round that finds no leader. */
    private static final long FIRST_WAIT_MS = 200;

    private static final long LONGEST_WAIT_MS = 60_000;

    /** A leader that a quorum stands behind. */
    record Outcome(Venue.Voter leader, List<Venue.Voter> followers) {}

    private final Venue venue;
    private final long observer;
    private final Map<Venue.Voter, ElectionLine> lines = new LinkedHashMap<>();
    private long round;

    Canvass(Venue venue, long observer) {
        this.venue = venue;
        this.observer = observer;
    }

    Outcome findLeader() throws InterruptedException {
        round++;
        for (long wait = FIRST_WAIT_MS; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
            venue.voters().forEach(this::connect);
            long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(wait);
            sendToAll(voteForNobody());
            Map<Venue.Voter, ByteBuffer> votes = new HashMap<>();
            for (Venue.Voter voter : venue.voters()) {
                awaitVote(voter, deadline).ifPresent(vote -> votes.put(voter, vote));
            }
            Optional<Outcome> outcome = judge(votes);
            if (outcome.isPresent()) {
                return outcome.get();
            }
            TimeUnit.NANOSECONDS.sleep(deadline - System.nanoTime());
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }

    private byte[] voteForNobody() {
        byte[] members = venue.members().getBytes(UTF_8);
        return ByteBuffer.allocate(VOTE_HEAD_BYTES + members.length)
                .putInt(0)
                .putLong(Long.MIN_VALUE)
                .putLong(Long.MIN_VALUE)
                .putLong(round)
                .putLong(Long.MIN_VALUE)
                .putInt(VOTE_VERSION)
                .putInt(members.length)
                .put(members)
                .array();
    }

    private Optional<Outcome> judge(Map<Venue.Voter, ByteBuffer> votes) {
        for (Venue.Voter leader : votes.keySet()) {
            List<Venue.Voter> followers = votes.keySet().stream()
                    .filter(voter -> says(votes.get(voter), FOLLOWING, leader))
                    .toList();
            if (says(votes.get(leader), LEADING, leader)
                    && followers.size() >= venue.voters().size() / 2) {
                return Optional.of(new Outcome(leader, followers));
            }
        }
        return Optional.empty();
    }

    private static boolean says(@Nullable ByteBuffer vote, int state, Venue.Voter leader) {
        return vote != null && vote.getInt(0) == state && vote.getLong(Integer.BYTES) == leader.id();
    }

    private Optional<ByteBuffer> awaitVote(Venue.Voter voter, long deadline) {
        ElectionLine line = lines.get(voter);
        if (line == null) {
            return Optional.empty();
        }
        try {
            Optional<ByteBuffer> message;
            do {
                message = line.receive(TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime()));
            } while (message.filter(Frame::isFrame).isPresent());
            return message;
        } catch (IOException e) {
            hangUp(voter);
            return Optional.empty();
        }
    }

    /** The answers are read before the next question, and dropped. */
    void askForDigests() throws IOException {
        sendToAll(Frame.of(round, new Message.AskDigests()));
    }

    private void sendToAll(byte[] message) {
        Map.copyOf(lines).forEach((voter, line) -> {
            try {
                line.skipArrived();
                line.send(message);
            } catch (IOException e) {
                hangUp(voter);
            }
        });
    }

    private void connect(Venue.Voter voter) {
        try {
            if (!lines.containsKey(voter)) {
                lines.put(voter, new ElectionLine(venue, voter, observer));
            }
        } catch (IOException down) {
            // The next round tries again.
        }
    }

    private void hangUp(Venue.Voter voter) {
        IOUtils.closeQuietly(lines.remove(voter));
    }

    /** It can be used again. */
    @Override
    public void close() {
        venue.voters().forEach(this::hangUp);
    }
}
