package dev.orca.bench.emulator;

import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import dev.orca.cad.Quorum;
import dev.orca.core.Configuration;
import dev.orca.core.Settings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The ensemble that the emulated observers belong to.
 *
 * @param mode what the observers run; {@code stock} stands for ZooKeeper's
 * @param members the configuration, as ZooKeeper writes it into each vote
 * @param ownAddress each observer's election address in it, where nothing listens
 */
public record Venue(
        List<Voter> voters,
        boolean orca,
        Mode mode,
        Duration tick,
        int initTicks,
        int syncTicks,
        String members,
        int memberCount,
        String ownAddress) {
    /** @param master its {@code observerMasterPort}, if the observers are to use that */
    public record Voter(
            long id, InetSocketAddress quorum, InetSocketAddress election, Optional<InetSocketAddress> master) {}

    boolean hasMasters() {
        return voters.get(0).master().isPresent();
    }

    int initMillis() {
        return (int) tick.toMillis() * initTicks;
    }

    Settings settingsOf(long observer) {
        return new Settings(observer, mode, LeaseTimes.DEFAULT, tick, initTicks, syncTicks, Long.MAX_VALUE, 0);
    }

    Configuration configuration() {
        Set<Long> ids = voters.stream().map(Voter::id).collect(Collectors.toSet());
        return new Configuration(0, Quorum.majority(ids), Set.of(), false, members);
    }
}
