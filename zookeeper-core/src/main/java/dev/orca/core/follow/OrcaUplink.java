package dev.orca.core.follow;

import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.Reporter;
import dev.orca.cad.Status;
import dev.orca.cad.WriteRule;
import dev.orca.core.Host;
import dev.orca.core.Surroundings;
import dev.orca.core.role.Journal;
import dev.orca.core.role.Pipeline;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Packet;
import java.io.IOException;
import java.util.function.Consumer;

/** The exchange with an Orca leader: a status down for each batch, and a report up when one is needed. */
final class OrcaUplink implements Uplink {
    /** Applies what is logged. */
    interface Committer {
        void commitThrough(long zxid) throws IOException;
    }

    private final Host host;
    private final Pipeline pipeline;
    private final Committer committer;
    private final Consumer<Packet> leader;
    private final boolean observer;
    private final boolean durableOnly;
    private final Reporter reporter;

    private Mode mode;
    private boolean heard;
    private boolean leaving;
    private boolean saidFarewell;

    /** @param durableOnly whether to apply a transaction only once it is durable */
    OrcaUplink(
            Surroundings around,
            Pipeline pipeline,
            Committer committer,
            Consumer<Packet> leader,
            boolean observer,
            boolean durableOnly) {
        this.host = around.host();
        this.pipeline = pipeline;
        this.committer = committer;
        this.leader = leader;
        this.observer = observer;
        this.durableOnly = durableOnly;
        boolean gated = pipeline.gate().gated();
        this.reporter = new Reporter(pipeline.gate(), around.settings().leaseTimes(), !observer && gated);
        this.mode = new Mode(reporter.writes(), around.settings().mode().reads());
    }

    @Override
    public boolean receive(Packet packet) throws IOException {
        if (packet.type() != Packet.STATUS) {
            return false;
        }
        Status status = Control.status(packet.data());
        pipeline.gate().durableThrough(status.durable());
        if (durableOnly) {
            committer.commitThrough(Math.min(status.committed(), status.durable()));
            pipeline.gate().demand(status.committed());
        } else {
            committer.commitThrough(status.committed());
        }
        reporter.status(status);
        pipeline.journal().leaderSays(status.fast() && !observer, host.nanos());
        heard = true;
        // Local reads of what is durable make ZooKeeper's own promise, whatever the leader's rule.
        if (status.writes() != mode.writes() && !(durableOnly && !mode.leased())) {
            mode = new Mode(status.writes(), mode.reads());
        }
        return true;
    }

    @Override
    public void burst(long now) {
        Journal journal = pipeline.journal();
        // No commit depends on an observer's disk.
        WriteRule writes = observer ? WriteRule.MEMORY : reporter.writes();
        Progress progress = pipeline.advanceJournal(writes, reporter.flushThrough(), now);
        reporter.appended(journal.appended());
        reporter.report(progress, journal.eager(), pipeline.leaseTime())
                .ifPresent(report -> leader.accept(Packet.of(Packet.REPORT, 0, Control.encode(report))));
        if (leaving && !saidFarewell) {
            saidFarewell = true;
            leader.accept(Packet.of(Packet.FAREWELL, 0));
        }
    }

    @Override
    public boolean handBack() {
        reporter.handBack();
        leaving = true;
        return true;
    }

    @Override
    public boolean knowsMode() {
        return heard;
    }

    @Override
    public Mode mode() {
        return mode;
    }
}
