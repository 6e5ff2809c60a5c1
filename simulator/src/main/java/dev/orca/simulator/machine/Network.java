package dev.orca.simulator.machine;

import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;

/** Delays and partitions. As under TCP, a partition holds bytes up until it heals or an end gives up. */
public final class Network {
    /** The site of every client. No partition cuts it off. */
    public static final int CLIENTS = 0;

    private final Scene scene;
    private final long linkNanos;
    private final int socketBytes;
    private final long[][] blockedUntil;
    private final Dice[][] dice;
    private long slowNanos;
    private long slowUntil;

    public Network(Scene scene) {
        int sites = scene.setup().number(Knob.SERVERS) + 1;
        this.scene = scene;
        this.linkNanos = 1000L * scene.setup().number(Knob.LINK_MICROS);
        this.socketBytes = scene.setup().number(Knob.SOCKET_BYTES);
        this.blockedUntil = new long[sites][sites];
        this.dice = new Dice[sites][sites];
        for (int from = 0; from < sites; from++) {
            for (int to = 0; to < sites; to++) {
                dice[from][to] = scene.dice("link " + from + to);
            }
        }
    }

    public void block(int from, int to, long until) {
        blockedUntil[from][to] = Math.max(blockedUntil[from][to], until);
    }

    public void unblock(int site) {
        for (int other = 0; other < blockedUntil.length; other++) {
            blockedUntil[site][other] = 0;
            blockedUntil[other][site] = 0;
        }
    }

    /** Every message between servers takes this much longer. */
    public void slowDown(long nanos, long until) {
        slowNanos = nanos;
        slowUntil = until;
    }

    public boolean connected(int one, int other) {
        return Math.max(blockedUntil[one][other], blockedUntil[other][one]) <= scene.now();
    }

    /** When a message that is sent now arrives, if none is ahead of it. */
    public long arrival(int from, int to) {
        long start = Math.max(scene.soon(), blockedUntil[from][to]);
        if (from == CLIENTS || to == CLIENTS || scene.calm()) {
            return start + dice[from][to].nanos(10_000, 100_000);
        }
        return start + (scene.now() < slowUntil ? slowNanos : 0) + dice[from][to].nanos(20_000, linkNanos);
    }

    Scene scene() {
        return scene;
    }

    int socketBytes() {
        return socketBytes;
    }
}
