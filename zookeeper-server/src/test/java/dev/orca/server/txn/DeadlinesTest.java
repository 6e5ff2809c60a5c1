package dev.orca.server.txn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlinesTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void eachSessionIsDueExactlyWhenItsLastRenewalSays(long seed) {
        Random random = new Random(seed);
        Deadlines<Integer> deadlines = new Deadlines<>();
        Map<Integer, Long> model = new HashMap<>();
        int expired = 0;

        for (long now = 0; now < 2000; now += random.nextInt(3)) {
            for (int step = 0; step < 20; step++) {
                int session = random.nextInt(100);
                if (random.nextInt(10) == 0) {
                    deadlines.remove(session);
                    model.remove(session);
                } else {
                    model.put(session, now + 1 + random.nextInt(15));
                    deadlines.set(session, model.get(session));
                }
            }
            long tick = now;
            Set<Integer> due = model.keySet().stream()
                    .filter(session -> model.get(session) <= tick)
                    .collect(Collectors.toSet());
            assertThat(deadlines.takeDue(now)).isEqualTo(due);
            model.keySet().removeAll(due);
            expired += due.size();
        }

        assertThat(expired).isPositive();
        assertThat(deadlines.byDueTick())
                .isEqualTo(model.keySet().stream().collect(Collectors.groupingBy(model::get, Collectors.toSet())));
    }
}
