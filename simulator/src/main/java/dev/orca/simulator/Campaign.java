package dev.orca.simulator;

import dev.orca.simulator.story.Mark;
import dev.orca.simulator.story.Outcome;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs consecutive seeds until one violates an invariant. It finds the same one with any number of threads. The
 * campaign's own lock guards the totals.
 */
final class Campaign {
    private final long firstSeed;
    private final long schedules;
    private final LongFunction<Outcome> play;
    private final AtomicLong started = new AtomicLong();
    private final Map<Mark, Long> marks = new EnumMap<>(Mark.class);
    private long finished;
    private long events;
    private @Nullable Outcome failure;

    Campaign(long firstSeed, long schedules, LongFunction<Outcome> play) {
        this.firstSeed = firstSeed;
        this.schedules = schedules;
        this.play = play;
    }

    /**
     * Returns when the campaign is over.
     *
     * @param progress is given the number of finished schedules after each, by one thread at a time
     */
    Campaign run(int threads, LongConsumer progress) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Object> worker :
                    pool.invokeAll(Collections.nCopies(threads, Executors.callable(() -> work(progress))))) {
                worker.get();
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException("the simulator failed", e);
        } finally {
            pool.shutdownNow();
        }
        return this;
    }

    private void work(LongConsumer progress) {
        while (failure().isEmpty() && !Thread.currentThread().isInterrupted()) {
            long index = started.getAndIncrement();
            if (index >= schedules) {
                return;
            }
            add(play.apply(firstSeed + index), progress);
        }
    }

    private synchronized void add(Outcome outcome, LongConsumer progress) {
        events += outcome.events();
        outcome.marks().forEach(mark -> marks.merge(mark, 1L, Long::sum));
        if (outcome.violation() != null
                && (failure == null || outcome.story().seed() - failure.story().seed() < 0)) {
            failure = outcome;
        }
        progress.accept(++finished);
    }

    synchronized Optional<Outcome> failure() {
        return Optional.ofNullable(failure);
    }

    synchronized long finished() {
        return finished;
    }

    synchronized long events() {
        return events;
    }

    /** The number of schedules that took this turn. */
    synchronized long reached(Mark mark) {
        return marks.getOrDefault(mark, 0L);
    }
}
