package dev.orca.server.config;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.ZooKeeperServerConf;

/** Adds Orca's keys to the two commands that show the configuration. Each method stands in for a call in one. */
public final class ShownSettings {
    private static final String MEMBERSHIP = "\nmembership:";

    private ShownSettings() {}

    /** For the admin server. */
    public static Map<String, Object> toMap(ZooKeeperServerConf stock) {
        Map<String, Object> all = new LinkedHashMap<>(stock.toMap());
        all.putAll(inForce());
        return all;
    }

    /** For {@code conf}. Its readers take all behind the membership's heading for that, and Solr refuses an empty value. */
    public static void dumpConf(ZooKeeperServer server, PrintWriter out) {
        StringWriter text = new StringWriter();
        server.dumpConf(new PrintWriter(text));
        String stock = text.toString();
        int split = stock.contains(MEMBERSHIP) ? stock.indexOf(MEMBERSHIP) + 1 : stock.length();
        out.print(stock.substring(0, split));
        inForce().forEach((key, value) -> {
            if (!value.equals("")) {
                out.println(ConfigMistake.printable(key + "=" + value));
            }
        });
        out.print(stock.substring(split));
    }

    private static Map<String, Object> inForce() {
        return new OrcaKeys(OrcaKeys.systemProperties()).inForce();
    }
}
