package dev.orca.core.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SessionPacketsTest {
    private static final int ZOOKEEPERS_LIMIT = 0xfffff;

    /** An observer master passes on the renewals of all its observers. */
    @Property(seed = "1")
    void renewalsOfAnyNumberOfSessionsFitIntoPackets(@ForAll("counts") int count) throws IOException {
        Map<Long, Integer> active =
                LongStream.range(0, count).boxed().collect(Collectors.toMap(id -> id, Long::intValue));

        List<Packet> pings = SessionPackets.pings(7, active);

        Map<Long, Integer> renewed = new HashMap<>();
        for (Packet ping : pings) {
            assertThat(ping.zxid()).isEqualTo(7);
            assertThat(ping.dataBytes()).isLessThan(ZOOKEEPERS_LIMIT);
            SessionPackets.renewals(ping).forEach(renewal -> renewed.put(renewal.session(), renewal.timeoutMillis()));
        }
        assertThat(pings).isNotEmpty();
        assertThat(renewed.equals(active)).isTrue();
    }

    @Provide
    Arbitrary<Integer> counts() {
        return Arbitraries.of(0, 1, 8192, 8193, 200_000);
    }
}
