package dev.orca.bench.result;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A figure that rose from one size to the next as the observers to that power. */
public record Growth(Figure figure, ScaleRun smaller, ScaleRun larger, double power) {
    /** Caches and noise bend a straight line this much. */
    private static final double LINEAR_UP_TO = 1.3;

    /** Sizes that are closer say nothing about a power. */
    private static final int LEAST_STEP = 2;

    private static final double NOISE_OF_CONSTANT = 0.3;

    /** What is watched for growth. Each is ignored while it is as small as its noise. */
    public enum Figure {
        CPU("CPU", run -> run.cpuMicrosPerUnit() * run.observers(), run -> run.cpuSeconds() >= 0.2),
        HEAP("heap", ScaleRun::heapMb, run -> run.heapMb() >= 32),
        THREADS("threads", ScaleRun::threads, run -> true),
        LONGEST_STEP("longest step", ScaleRun::longestStepMs, run -> run.longestStepMs() >= 100);

        private final String label;

        @SuppressWarnings("ImmutableEnumChecker") // Neither has state.
        private final ToDoubleFunction<ScaleRun> value;

        @SuppressWarnings("ImmutableEnumChecker")
        private final Predicate<ScaleRun> aboveNoise;

        Figure(String label, ToDoubleFunction<ScaleRun> value, Predicate<ScaleRun> aboveNoise) {
            this.label = label;
            this.value = value;
            this.aboveNoise = aboveNoise;
        }

        double of(ScaleRun run) {
            return value.applyAsDouble(run);
        }

        public String label() {
            return label;
        }
    }

    /**
     * From the size below, for the same system and case. Empty if there is none that counts. Where there is a third size
     * below that, only what is above the smallest counts, or a large constant would hide a quadratic term.
     */
    public static Optional<Growth> of(Figure figure, ScaleRun run, List<ScaleRun> all) {
        List<ScaleRun> below = below(run, all);
        if (below.isEmpty() || !run.counts() || figure.of(below.get(0)) <= 0) {
            return Optional.empty();
        }
        ScaleRun smaller = below.get(below.size() - 1);
        Optional<ScaleRun> base = below(smaller, all).stream().findFirst();
        double constant = base.map(figure::of).orElse(0.0);
        int fewest = base.map(ScaleRun::observers).orElse(0);
        double noise = Math.max(Double.MIN_NORMAL, constant * NOISE_OF_CONSTANT);
        double rise = Math.max(noise, figure.of(run) - constant) / Math.max(noise, figure.of(smaller) - constant);
        double step = (double) (run.observers() - fewest) / (smaller.observers() - fewest);
        return Optional.of(new Growth(figure, smaller, run, Math.log(rise) / Math.log(step)));
    }

    /** The smallest first. */
    private static List<ScaleRun> below(ScaleRun run, List<ScaleRun> all) {
        return all.stream()
                .filter(other -> other.counts()
                        && other.system().equals(run.system())
                        && other.scaleCase() == run.scaleCase()
                        && other.observers() * LEAST_STEP <= run.observers())
                .sorted(Comparator.comparingInt(ScaleRun::observers))
                .toList();
    }

    public static List<Growth> fasterThanLinear(List<ScaleRun> runs) {
        return runs.stream()
                .flatMap(run -> Stream.of(Figure.values()).flatMap(figure -> of(figure, run, runs).stream()))
                .filter(growth -> growth.power > LINEAR_UP_TO && growth.figure.aboveNoise.test(growth.larger))
                .toList();
    }
}
