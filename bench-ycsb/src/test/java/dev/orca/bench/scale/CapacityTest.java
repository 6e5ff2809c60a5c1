package dev.orca.bench.scale;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityTest {
    private static final ScalePlan LARGEST = new ScalePlan(
            List.of(), List.of(10, 1000), 200, Set.of(), 1, 1, Duration.ZERO, Duration.ZERO, Duration.ZERO, List.of());

    @Test
    void aLargeMachineHoldsTheLargestSize() {
        assertThatCode(() -> new Capacity(16_000, 20_000, 20_000).require(LARGEST))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({"8000, 20000, 20000, MB of memory", "16000, 4096, 20000, open files", "16000, 20000, 4096, threads"})
    void aSmallOneSaysWhatItLacks(long memoryMb, long openFiles, long threads, String lacking) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Capacity(memoryMb, openFiles, threads).require(LARGEST))
                .withMessageContainingAll("1,000 observers", lacking);
    }
}
