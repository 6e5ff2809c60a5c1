package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class NamingTest {
    /** Leaders fail at any step, and at any time any servers may be down, or run a program that stores no id. */
    @Test
    void noTwoIdsEverBind() {
        int named = 0;
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            List<Long> voters = new ArrayList<>(
                    LongStream.rangeClosed(1, 3 + 2 * (seed % 2)).boxed().toList());
            Map<Long, EnsembleId> disks = new HashMap<>();
            voters.forEach(voter -> disks.put(voter, EnsembleId.NONE));
            Set<Long> bound = new HashSet<>();
            for (long epoch = 1; epoch <= 8; epoch++) {
                Collections.shuffle(voters, random);
                lead(epoch, voters.subList(0, 1 + random.nextInt(voters.size())), disks, random);
                disks.values().stream().filter(EnsembleId::bound).forEach(id -> bound.add(id.value()));
                disks.replaceAll((voter, id) -> random.nextInt(3) == 0 ? id.withBound(false) : id);
            }
            assertThat(bound).as("seed %d", seed).hasSizeLessThan(2);
            named += bound.size();
        }
        assertThat(named).isGreaterThan(1500);
    }

    /** The first of the servers leads, and the others join it one by one. */
    private static void lead(long epoch, List<Long> servers, Map<Long, EnsembleId> disks, Random random) {
        Quorum quorum = Quorum.majority(Set.copyOf(disks.keySet()));
        long leader = servers.get(0);
        Naming naming = new Naming(leader, disks.getOrDefault(leader, EnsembleId.NONE));
        for (long server : servers) {
            naming.heard(server, disks.getOrDefault(server, EnsembleId.NONE));
            EnsembleId id = naming.propose(quorum, epoch, epoch);
            for (long holder : List.of(leader, server)) {
                if (id.exists() && random.nextInt(4) > 0) {
                    disks.put(holder, naming.stored(holder, id, quorum));
                }
            }
        }
    }
}
