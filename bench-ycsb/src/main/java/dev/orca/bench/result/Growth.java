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

        public String label() {
            return label;
        }
    }

    /** From the size below, for the same system and case. Empty if there is none that counts. */
    public static Optional<Growth> of(Figure figure, ScaleRun run, List<ScaleRun> all) {
        return all.stream()
                .filter(other -> run.counts()
                        && other.counts()
                        && other.system().equals(run.system())
                        && other.scaleCase() == run.scaleCase()
                        && other.observers() * LEAST_STEP <= run.observers()
                        && figure.value.applyAsDouble(other) > 0)
                .max(Comparator.comparingInt(ScaleRun::observers))
                .map(smaller -> new Growth(
                        figure,
                        smaller,
                        run,
                        Math.log(figure.value.applyAsDouble(run) / figure.value.applyAsDouble(smaller))
                                / Math.log((double) run.observers() / smaller.observers())));
    }

    public static List<Growth> fasterThanLinear(List<ScaleRun> runs) {
        return runs.stream()
                .flatMap(run -> Stream.of(Figure.values()).flatMap(figure -> of(figure, run, runs).stream()))
                .filter(growth -> growth.power > LINEAR_UP_TO && growth.figure.aboveNoise.test(growth.larger))
                .toList();
    }
}
