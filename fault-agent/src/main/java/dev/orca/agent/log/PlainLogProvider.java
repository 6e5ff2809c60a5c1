package dev.orca.agent.log;

import java.util.Locale;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Even Log4j2's simple logger takes a third of a server's start. This provider is chosen by name and is no registered
 * service, so unlike slf4j-simple it cannot take over the logging of an application that has it on its class path.
 */
public final class PlainLogProvider implements SLF4JServiceProvider {
    /** The system property with the lowest level to print, by its name in Log4j2. */
    public static final String LEVEL = "orca.agent.logLevel";

    private final IMarkerFactory markers = new BasicMarkerFactory();
    private final MDCAdapter context = new NOPMDCAdapter();
    private final int threshold = threshold(System.getProperty(LEVEL, "INFO").toUpperCase(Locale.ROOT));

    private static int threshold(String level) {
        return switch (level) {
            case "ALL" -> Level.TRACE.toInt();
            case "FATAL", "OFF" -> Integer.MAX_VALUE;
            default -> Level.valueOf(level).toInt();
        };
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new PlainLogger(name, threshold);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return context;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}
}
