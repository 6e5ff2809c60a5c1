package dev.orca.server.replica;

import dev.orca.cad.Mode;
import dev.orca.core.Zxids;
import dev.orca.server.engine.Engine;
import dev.orca.server.repair.Member;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the healer needs of a replica, whoever its peers are. */
public abstract class ReplicaMember implements Member {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaMember.class);

    protected final Replica replica;

    protected ReplicaMember(Replica replica) {
        this.replica = replica;
    }

    @Override
    public final long id() {
        return replica.peer().id();
    }

    @Override
    public final boolean looking() {
        return replica.tenure() == null;
    }

    @Override
    public final boolean isWitness() {
        return replica.config().witness();
    }

    @Override
    public final void write(Engine.Step change) throws IOException {
        replica.write(change);
    }

    @Override
    public final boolean acceptsLoss() {
        return replica.recovery().acceptsLoss();
    }

    @Override
    public final boolean discards() {
        return replica.recovery().discards();
    }

    @Override
    public final void withdrawConsent() {
        replica.recovery().withdrawConsent();
    }

    @Override
    public final boolean foundsByMajority() {
        return replica.config().mode().equals(Mode.STOCK);
    }

    @Override
    public final void noteDurable() {
        Tenure role = replica.tenure();
        if (role != null) {
            replica.lineage().note(role);
        }
    }

    /** The next leader starts from the newest roster in its quorum, so this one outranks any of that epoch. */
    @Override
    public final void oweSessionExpiry(long epoch) throws IOException {
        long lateInEpoch = Zxids.start(epoch) + Integer.MAX_VALUE;
        replica.roster().set(replica.roster().get().owingExpiryAbove(lateInEpoch));
        replica.roster().save();
    }

    @Override
    public final void leaveRole(String reason) {
        Tenure role = replica.tenure();
        if (role != null) {
            LOG.error("This server stops serving and will resync: {}", reason);
            role.close();
        }
    }
}
