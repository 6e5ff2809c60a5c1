package dev.orca.bench.emulator;

import dev.orca.cad.Lineage;
import dev.orca.cad.Roster;
import dev.orca.core.Configuration;
import dev.orca.core.Configurations;
import dev.orca.core.Proposal;
import dev.orca.core.follow.LearnerStore;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Refusal;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.jute.InputArchive;

/** An emulated observer's store, for one connection to a leader. The members never change. */
final class HollowFiles implements LearnerStore {
    private final HollowSelf self;
    private final HollowTree tree;
    private final Configuration members;
    private final InputArchive leader;

    HollowFiles(HollowSelf self, HollowTree tree, Configuration members, InputArchive leader) {
        this.self = self;
        this.tree = tree;
        this.members = members;
        this.leader = leader;
    }

    /** Only what is committed is kept, and a kill of the leader alone loses none of that. */
    @Override
    public OptionalLong truncate(long zxid) {
        return OptionalLong.empty();
    }

    @Override
    public long receiveSnapshot(long zxid) throws IOException {
        tree.readSnapshot(leader, zxid);
        return zxid;
    }

    @Override
    public void replay(Proposal committed, boolean overSnapshot) {
        if (overSnapshot && committed.footprint().equals(HollowTree.REGISTER)) {
            tree.forgetValue();
        }
        committed.apply(false);
    }

    @Override
    public long lastLoggedZxid() {
        return tree.lastZxid();
    }

    @Override
    public long keepHistory() {
        return tree.lastZxid();
    }

    @Override
    public Proposal parse(byte[] transaction) {
        return tree.parseProposal(transaction);
    }

    @Override
    public long acceptedEpoch() {
        return self.acceptedEpoch();
    }

    @Override
    public long currentEpoch() {
        return self.currentEpoch();
    }

    @Override
    public long joinedEpoch() {
        return self.currentEpoch();
    }

    @Override
    public void storePromise(long epoch) {
        self.promise(epoch);
    }

    @Override
    public void storeHistory(long epoch, Optional<Lineage.Fit> replacing) {
        self.enter(epoch);
    }

    @Override
    public void joinLineage(Lineage lineage, boolean leaderIsSound) {
        self.join(lineage);
    }

    @Override
    public Roster saveRoster() {
        return self.roster();
    }

    @Override
    public Configurations configurations() {
        return new Configurations(members, members);
    }

    @Override
    public Configuration proposeConfiguration(byte[] text) {
        return members;
    }

    @Override
    public boolean activateConfiguration(byte[] text, long nextLeader, long zxid) {
        return false;
    }

    @Override
    public boolean confirmConfiguration(byte[] text) {
        return false;
    }

    @Override
    public boolean acceptsLoss() {
        return false;
    }

    @Override
    public void heard(Hello hello) {}

    @Override
    public void wantSnapshot(boolean wanted) {}

    @Override
    public void caughtUp() {}

    @Override
    public Optional<String> lastRefusal() {
        return Optional.empty();
    }

    @Override
    public Optional<String> refusalOnRecord() {
        return Optional.empty();
    }

    @Override
    public void refuse(long server, Refusal refusal) {}
}
