package dev.orca.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.tools.attach.VirtualMachine;
import dev.orca.ensemble.Server;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** The names that a monitoring system can rely on in one server's answers, without their values. */
final class Monitoring {
    static final String JMX_ON_LOOPBACK = "-Djava.rmi.server.hostname=127.0.0.1";

    /** Those that print a label and a value on each line. */
    private static final List<String> LABELLED_WORDS = List.of("mntr", "srvr", "stat", "conf", "envi", "dirs");

    private Monitoring() {}

    static Set<String> namesOn(Server server) throws Exception {
        Set<String> names = new TreeSet<>();
        for (String word : LABELLED_WORDS) {
            server.command(word)
                    .lines()
                    .filter(line -> !line.startsWith(" "))
                    .forEach(line -> names.add(word + " " + withoutIds(line.split("[\t=:]", 2)[0])));
        }
        VirtualMachine jvm = VirtualMachine.attach(Long.toString(server.pid()));
        try (JMXConnector jmx = JMXConnectorFactory.connect(new JMXServiceURL(jvm.startLocalManagementAgent()))) {
            addAttributes(jmx.getMBeanServerConnection(), names);
        } finally {
            jvm.detach();
        }
        return names;
    }

    /** Only those that can be read. */
    private static void addAttributes(MBeanServerConnection beans, Set<String> names) throws Exception {
        for (ObjectName bean : beans.queryNames(new ObjectName("org.apache.ZooKeeperService:*"), null)) {
            // A four-letter word's connection may have gone by now.
            if (!bean.toString().contains("Connections") || !bean.toString().endsWith("=0x0")) {
                String[] attributes = List.of(beans.getMBeanInfo(bean).getAttributes()).stream()
                        .map(MBeanAttributeInfo::getName)
                        .toArray(String[]::new);
                beans.getAttributes(bean, attributes)
                        .asList()
                        .forEach(read -> names.add("jmx " + withoutIds(bean.toString()) + " " + read.getName()));
            }
        }
    }

    /** The words whose answers have no labels. The session must watch the path on this server. */
    static void assertOtherWordsAnswer(Server server, long sessionId, String watchedPath) {
        String session = "0x" + Long.toHexString(sessionId);
        assertThat(server.command("ruok")).isEqualTo("imok");
        assertThat(server.command("isro")).isEqualTo("rw");
        assertThat(server.command("cons")).contains("sid=" + session);
        assertThat(server.command("dump")).contains("Sessions with Ephemerals", session);
        assertThat(server.command("wchs")).contains("1 connections watching 1 paths");
        assertThat(server.command("wchc")).contains(session, watchedPath);
        assertThat(server.command("wchp")).contains(session, watchedPath);
        assertThat(server.command("hash")).containsPattern("[0-9a-f]+: \\d+|^$");
        assertThat(server.command("stmk\0\0\0\0\0\0\0\7")).isEqualTo("7");
        assertThat(server.command("gtmk")).isEqualTo("7");
        assertThat(server.command("crst")).contains("Connection stats reset");
        assertThat(server.command("srst")).contains("Server stats reset");
    }

    private static String withoutIds(String name) {
        return name.replaceAll("0x[0-9a-f]+|(?<![p0-9])[0-9]+", "N");
    }
}
