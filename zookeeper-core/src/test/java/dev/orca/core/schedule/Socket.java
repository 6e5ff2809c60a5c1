package dev.orca.core.schedule;

import dev.orca.core.Version;
import dev.orca.core.lead.LearnerLink;
import dev.orca.core.wire.Packet;
import java.io.IOException;
import java.util.ArrayDeque;

/** One end of a connection that delivers in order, and has room for a few packets on their way. */
final class Socket implements LearnerLink {
    private static final int ROOM = 16;

    private final World world;
    private final Server owner;
    private final ArrayDeque<Runnable> onTheWay = new ArrayDeque<>();

    private Socket other;
    private Receiver receiver;
    private boolean stalled;
    private boolean paused;
    private boolean closed;
    private long arrivals;
    private boolean unflushed;

    private Socket(World world, Server owner) {
        this.world = world;
        this.owner = owner;
    }

    /** Returns the learner's end. */
    static Socket connect(World world, Server learner, Server leader) {
        Socket near = new Socket(world, learner);
        near.other = new Socket(world, leader);
        near.other.other = near;
        return near;
    }

    Socket other() {
        return other;
    }

    void deliverTo(Receiver next) {
        receiver = next;
    }

    /** Nothing that this end sends arrives meanwhile. */
    void stall(boolean stalls) {
        stalled = stalls;
        flush();
    }

    @Override
    public void send(Packet packet) {
        if (!closed) {
            unflushed = true;
            onTheWay.add(() -> other.arrive(receiving -> receiving.receive(packet)));
        }
    }

    private interface Arrival {
        void at(Receiver receiver) throws IOException;
    }

    private void arrive(Arrival arrival) {
        if (!closed) {
            arrivals++;
            owner.step(() -> arrival.at(receiver));
        }
    }

    @Override
    public void flush() {
        owner.socketsInThisBurst += unflushed ? 1 : 0;
        unflushed = false;
        if (!onTheWay.isEmpty()) {
            world.within(300, this::deliver);
        }
    }

    void deliver() {
        boolean wasFull = !hasRoom();
        while (!stalled && !other.paused && !onTheWay.isEmpty()) {
            onTheWay.remove().run();
        }
        if (wasFull && hasRoom()) {
            owner.wake();
        }
    }

    @Override
    public boolean hasRoom() {
        return onTheWay.size() < ROOM;
    }

    @Override
    public long receivedBytes() {
        return arrivals;
    }

    @Override
    public void pause(boolean pauses) {
        boolean resumes = paused && !pauses;
        paused = pauses;
        if (resumes) {
            other.flush();
        }
    }

    @Override
    public void close(String reason) {
        if (!closed) {
            closed = true;
            onTheWay.add(() -> other.arrive(receiving -> receiving.closed("the other side has closed: " + reason)));
            flush();
        }
    }

    @Override
    public void sendSnapshot(long zxid, Version version, Runnable sent) {
        other.owner.files.arrivedSnapshot = (Counters.Values) version;
        send(Packet.of(Packet.SNAP, zxid));
        flush();
        world.within(20_000, () -> arrive(receiving -> sent.run()));
    }

    @Override
    public long snapshotBytesSent() {
        return 0;
    }

    @Override
    public boolean insistsOnSnapshot() {
        return false;
    }

    @Override
    public boolean beginSync(boolean snapshot) {
        return true;
    }

    @Override
    public void endSync() {}

    @Override
    public void identified(long server, boolean observer) {}

    @Override
    public void forwarding() {}
}
