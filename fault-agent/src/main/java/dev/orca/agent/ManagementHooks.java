package dev.orca.agent;

import java.lang.management.ManagementFactory;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;

/** Spares a starting server the JVM's own JMX beans, a fifth of its work, if nobody will look at JMX. */
public final class ManagementHooks {
    /** The system property that says so. */
    public static final String UNWATCHED = "orca.agent.jmxUnwatched";

    private static final MBeanServer BEANS = Boolean.getBoolean(UNWATCHED)
            ? MBeanServerFactory.newMBeanServer()
            : ManagementFactory.getPlatformMBeanServer();

    private ManagementHooks() {}

    public static MBeanServer getPlatformMBeanServer() {
        return BEANS;
    }
}
