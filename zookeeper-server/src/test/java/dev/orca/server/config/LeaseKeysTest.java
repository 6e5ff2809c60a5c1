package dev.orca.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.LeaseTimes;
import java.time.Duration;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseKeysTest {
    private final Properties systemProperties =
            (Properties) System.getProperties().clone();

    @AfterEach
    void restoreSystemProperties() {
        System.setProperties(systemProperties);
    }

    /** The rows with a key take each end of what the defaults 50, 400 and 500 of release 0.1.0 allowed. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                         |  50 | 200 |  250
            heartbeatMs=1                |   1 | 200 |  250
            heartbeatMs=100              | 100 | 400 |  500
            leaseMs=200                  |  50 | 200 |  250
            leaseMs=499                  |  50 | 499 |  624
            removalMs=401                |  50 | 200 |  401
            removalMs=3000               |  50 | 200 | 3000
            heartbeatMs=100 removalMs=401| 100 | 400 |  401
            heartbeatMs=1 leaseMs=4      |   1 |   4 |    5
            heartbeatMs=124 leaseMs=499  | 124 | 499 |  624
            leaseMs=200 removalMs=201    |  50 | 200 |  201
            """)
    void aKeyThatIsNotSetFollowsTheOthers(String keys, long heartbeat, long lease, long removal) {
        if (keys != null) {
            for (String key : keys.split(" ", -1)) {
                String[] pair = key.split("=", 2);
                System.setProperty("zookeeper.orca." + pair[0], pair[1]);
            }
        }

        assertThat(OrcaConfig.fromSystemProperties().leaseTimes())
                .isEqualTo(new LeaseTimes(
                        Duration.ofMillis(heartbeat), Duration.ofMillis(lease), Duration.ofMillis(removal)));
    }

    @Test
    void noDerivedTimeIsOverAnHour() {
        System.setProperty("zookeeper.orca.heartbeatMs", "3600000");

        assertThatThrownBy(OrcaConfig::fromSystemProperties)
                .hasMessageContaining("orca.heartbeatMs: the lease must last at least four heartbeats");
    }
}
