package dev.orca.core.lead;

import dev.orca.cad.Reserve;
import dev.orca.core.Configurations;
import dev.orca.core.Disk;
import dev.orca.core.Surroundings;
import dev.orca.core.wire.Hello;
import dev.orca.saucr.EpochRule.Position;

/** What a leader's parts share from its election to its end, whichever phase it is in. */
final class Epoch {
    private final Surroundings around;
    private final Disk<LeaderStore> disk;
    private final Membership membership;
    private final LineageGate lineage;
    private final Feeds feeds;
    private final ObserverInput observerInput;
    private final Floor floor;
    private final long lastInherited;

    private Configurations configurations;
    private long leader;
    private long latestPromised;

    Epoch(Surroundings around, Disk<LeaderStore> disk, Past past) {
        this.around = around;
        this.disk = disk;
        this.configurations = past.configurations();
        this.leader = around.settings().id();
        this.membership = new Membership(around, disk, past);
        this.lineage = new LineageGate(around, disk, this::configurations);
        this.feeds = new Feeds(around, disk, this::configurations, past.lastLogged());
        this.floor = new Floor(
                around.self(),
                new Position(past.currentEpoch(), around.database().lastZxid()));
        this.observerInput = new ObserverInput(around.host());
        this.lastInherited = past.lastLogged();
    }

    Configurations configurations() {
        return configurations;
    }

    void useConfigurations(Configurations next) {
        configurations = next;
    }

    /** A configuration that is now in force names this leader, which may be this server. */
    void leadPassesTo(long server) {
        leader = server;
    }

    /** A learner has promised this later epoch. Returns whether that is news. */
    boolean notePromised(long later) {
        boolean news = later > latestPromised;
        latestPromised = Math.max(latestPromised, later);
        return news;
    }

    /** A learner has promised this epoch. */
    void heardOfFloor(Hello learner) {
        if (learner.lineage()
                .filter(theirs -> lineage.fit(theirs).sharesZxids())
                .isPresent()) {
            learner.floor().ifPresent(floor::heard);
            learner.reserve().map(Reserve::base).ifPresent(floor::heard);
        }
    }

    long latestPromised() {
        return latestPromised;
    }

    boolean deposed() {
        return leader != around.settings().id();
    }

    /** Whether every sync waits for this server's disk. */
    boolean isStoring() {
        return membership.isSavingRoster() || lineage.isStoringName();
    }

    Surroundings around() {
        return around;
    }

    Disk<LeaderStore> disk() {
        return disk;
    }

    Membership membership() {
        return membership;
    }

    LineageGate lineage() {
        return lineage;
    }

    Feeds feeds() {
        return feeds;
    }

    ObserverInput observerInput() {
        return observerInput;
    }

    Floor floor() {
        return floor;
    }

    /** Where this leader's log ended when it was elected. */
    long lastInherited() {
        return lastInherited;
    }
}
