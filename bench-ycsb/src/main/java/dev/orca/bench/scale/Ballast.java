package dev.orca.bench.scale;

import io.netty.util.concurrent.DefaultThreadFactory;

/**
 * Keeps some processors busy. Real observers would do that and emulated ones would not, and a busy neighbour slows a leader
 * that shares its caches or its core's other hardware thread.
 */
final class Ballast implements AutoCloseable {
    private volatile boolean closed;

    Ballast(int threads) {
        for (int i = 0; i < threads; i++) {
            new DefaultThreadFactory("ballast", true).newThread(this::spin).start();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // The observers must get the processor as soon as they want it.
    private void spin() {
        while (!closed) {
            Thread.yield();
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
