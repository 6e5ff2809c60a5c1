package org.apache.zookeeper.server.command;

import dev.orca.server.replica.Replica;
import dev.orca.server.replica.Vitals;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.zookeeper.server.OrcaFactory;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerMetrics;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** {@code mntr}, with Orca's keys even while there is no leader. Internal to Orca. */
@NullMarked
final class OrcaMonitorCommand extends MonitorCommand {
    OrcaMonitorCommand(PrintWriter out, ServerCnxn connection) {
        super(out, connection);
    }

    @Override
    public void commandRun() {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        if (isZKServerRunning()) {
            zkServer.dumpMonitorValues(values::put);
            ServerMetrics.getMetrics().getMetricsProvider().dump(values::put);
        } else {
            pw.println(ZK_NOT_SERVING);
        }
        if (factory instanceof OrcaFactory orca) {
            // The metrics provider has numbers only, and is shared if several servers run in one JVM.
            values.keySet().removeIf(key -> key.startsWith("orca_"));
            Replica replica = orca.replica();
            values.putAll(replica == null ? Vitals.standalone() : Vitals.of(replica));
        }
        values.forEach((key, value) -> pw.println("zk_" + key + "\t" + format(value)));
    }

    private static String format(@Nullable Object value) {
        boolean whole = value instanceof Long || value instanceof Integer;
        return !whole && value instanceof Number number ? Double.toString(number.doubleValue()) : String.valueOf(value);
    }
}
