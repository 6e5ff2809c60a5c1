package dev.orca.bench.scale;

import dev.orca.bench.emulator.Register;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;

/** Writes the register through one server at a steady rate, whether or not earlier writes are answered. */
final class Writer implements AutoCloseable {
    private final ZooKeeper client;
    private final Register register;
    private final boolean promises;

    Writer(Server server, Register register, Lineup lineup) {
        this.client = server.connect();
        this.register = register;
        this.promises = lineup.showsAcknowledged();
    }

    /** Returns how many writes it sent. */
    long writeFor(Duration time, int perSecond) throws InterruptedException {
        long period = TimeUnit.SECONDS.toNanos(1) / perSecond;
        long writes = Math.max(1, time.toNanos() / period);
        long start = System.nanoTime();
        for (long sent = 1; sent <= writes; sent++) {
            write();
            while (System.nanoTime() - start < sent * period) {
                LockSupport.parkNanos(start + sent * period - System.nanoTime());
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        }
        return writes;
    }

    void write() {
        byte[] value = register.nextValue();
        long number = register.written();
        client.setData(
                Register.PATH,
                value,
                -1,
                (code, path, context, stat) -> {
                    if (code == Code.OK.intValue() && promises) {
                        register.acknowledged(number);
                    }
                },
                null);
    }

    @Override
    public void close() {
        hangUp(client);
    }

    /** Without a word to its server, which may be dead. */
    static void hangUp(ZooKeeper session) {
        session.getTestable().injectSessionExpiration();
    }
}
