package org.apache.zookeeper.server.command;

import dev.orca.server.replica.Replica;
import dev.orca.server.replica.Vitals;
import java.io.PrintWriter;
import org.apache.zookeeper.Version;
import org.apache.zookeeper.server.OrcaFactory;
import org.apache.zookeeper.server.ServerCnxn;
import org.jspecify.annotations.NullMarked;

/** {@code srvr} and {@code stat}, which do not call a witness broken for serving no clients. Internal to Orca. */
@NullMarked
final class OrcaStatCommand extends StatCommand {
    OrcaStatCommand(PrintWriter out, ServerCnxn connection, int command) {
        super(out, connection, command);
    }

    @Override
    public void commandRun() {
        if (isWitnessInStep()) {
            pw.println("Zookeeper version: " + Version.getFullVersion());
            pw.println("Mode: witness");
        } else {
            super.commandRun();
        }
    }

    private boolean isWitnessInStep() {
        Replica replica = factory instanceof OrcaFactory orca ? orca.replica() : null;
        return replica != null
                && replica.config().witness()
                && Vitals.of(replica).containsKey("orca_witness_fed");
    }
}
