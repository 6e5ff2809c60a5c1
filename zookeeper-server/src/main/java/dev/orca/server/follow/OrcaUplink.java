package dev.orca.server.follow;

import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.Reporter;
import dev.orca.cad.Status;
import dev.orca.cad.WriteRule;
import dev.orca.core.wire.Control;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Journal;
import dev.orca.server.engine.Replica;
import dev.orca.server.engine.Term;
import dev.orca.server.link.Link;
import dev.orca.server.link.Packets;
import java.io.IOException;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** The exchange with an Orca leader: a status down for each batch, and a report up when one is needed. */
final class OrcaUplink implements Uplink {
    private final Following following;
    private final Term term;
    private final Replica replica;
    private final Link link;
    private final boolean observer;
    private final boolean durableOnly;
    private final Reporter reporter;
    private boolean leaving;
    private boolean saidFarewell;

    /** @param durableOnly whether to apply a transaction only once it is durable */
    OrcaUplink(Following following, Link link, boolean observer, boolean durableOnly) {
        this.durableOnly = durableOnly;
        this.following = following;
        this.term = following.term();
        this.replica = term.replica();
        this.link = link;
        this.observer = observer;
        this.reporter = new Reporter(
                term.gate(),
                replica.config().leaseTimes(),
                !observer && term.gate().gated());
    }

    @Override
    public boolean receive(QuorumPacket packet) throws IOException {
        switch (packet.getType()) {
            case Packets.STATUS -> status(Control.status(packet.getData()));
            case Packets.ROSTER -> {
                replica.roster().set(Control.roster(packet.getData()));
                replica.saveRosterInBackground();
            }
            case Packets.FAREWELL -> {
                replica.setFarewell(new Replica.Farewell(
                        replica.peer().getLeaderId(), replica.peer().getCurrentEpoch()));
                link.close("the leader is stopping");
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void status(Status status) throws IOException {
        // First, so that replies which need not wait are not held.
        term.gate().durableThrough(status.durable());
        if (durableOnly) {
            following.commitThrough(Math.min(status.committed(), status.durable()));
            term.gate().demand(status.committed());
        } else {
            following.commitThrough(status.committed());
        }
        reporter.status(status);
        term.journal().leaderSays(status.fast() && !observer, Clock.now());
    }

    @Override
    public void logged(long zxid) {}

    @Override
    public void committed(long zxid) {}

    @Override
    public void burst(long now) throws IOException {
        Journal journal = term.journal();
        // No commit depends on an observer's disk.
        WriteRule writes = observer ? WriteRule.MEMORY : reporter.writes();
        Progress progress = journal.advance(writes, Math.max(reporter.flushThrough(), term.flushThrough()), now);
        reporter.appended(journal.appended());
        reporter.report(progress, journal.eager(), term.leaseTime())
                .ifPresent(report -> link.send(Packets.of(Packets.REPORT, 0, Control.encode(report))));
        if (leaving && !saidFarewell) {
            saidFarewell = true;
            link.send(Packets.of(Packets.FAREWELL, 0));
        }
    }

    @Override
    public boolean handBack() {
        reporter.handBack();
        leaving = true;
        return true;
    }

    @Override
    public Mode mode() {
        // Local reads of what is durable make ZooKeeper's own promise, whatever the leader's rule.
        boolean asStock = durableOnly && !term.gate().gated();
        return asStock
                ? Mode.STOCK
                : new Mode(reporter.writes(), replica.config().mode().reads());
    }
}
