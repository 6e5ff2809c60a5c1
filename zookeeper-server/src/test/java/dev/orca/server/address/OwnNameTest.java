package dev.orca.server.address;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OwnNameTest {
    private final AtomicInteger lookUps = new AtomicInteger();

    @Test
    void theWaitEndsWhenTheNameResolves() {
        OwnName.await("server.1", "late", () -> lookUps.incrementAndGet() == 3, Duration.ofDays(1));

        assertThat(lookUps).hasValue(3);
    }

    @Test
    void aWrongNameIsGivenUp() {
        OwnName.await("server.1", "wrong", () -> lookUps.incrementAndGet() < 0, Duration.ofMillis(100));

        assertThat(lookUps).hasValueBetween(1, 2);
    }
}
