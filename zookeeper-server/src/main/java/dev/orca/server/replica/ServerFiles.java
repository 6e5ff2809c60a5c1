package dev.orca.server.replica;

import dev.orca.cad.Roster;
import dev.orca.core.Store;
import java.io.IOException;

/** The files that every server keeps, in an ensemble or alone. */
public abstract class ServerFiles implements Store {
    protected final Replica replica;

    ServerFiles(Replica replica) {
        this.replica = replica;
    }

    @Override
    public final boolean acceptsLoss() {
        return replica.recovery().acceptsLoss();
    }

    @Override
    public final Roster saveRoster() throws IOException {
        Roster atLeast = replica.roster().get();
        replica.write(replica.roster()::save);
        return atLeast;
    }
}
