package dev.orca.server.prometheus;

import dev.orca.server.address.OwnName;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Properties;
import java.util.function.BiConsumer;
import org.apache.zookeeper.metrics.MetricsContext;
import org.apache.zookeeper.metrics.MetricsProvider;
import org.apache.zookeeper.metrics.MetricsProviderLifeCycleException;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code /metrics} endpoint. The server's main thread configures, starts and stops it. */
public class PrometheusProvider implements MetricsProvider {
    private static final Logger LOG = LoggerFactory.getLogger(PrometheusProvider.class);

    private final Instruments instruments = new Instruments(System::nanoTime);
    private volatile @Nullable JvmInstruments jvm;
    private InetSocketAddress address = new InetSocketAddress(0);
    private @Nullable ServerConnector http;

    @Override
    public void configure(Properties configuration) throws MetricsProviderLifeCycleException {
        String port = configuration.getProperty("httpPort", "7000");
        try {
            address = new InetSocketAddress(configuration.getProperty("httpHost", "0.0.0.0"), Integer.parseInt(port));
        } catch (IllegalArgumentException e) {
            throw new MetricsProviderLifeCycleException("metricsProvider.httpPort: " + port + " is not a port", e);
        }
        if (Boolean.parseBoolean(configuration.getProperty("exportJvmInfo", "true"))) {
            jvm = new JvmInstruments();
        }
    }

    @Override
    public void start() throws MetricsProviderLifeCycleException {
        OwnName.await("metricsProvider.httpHost", address.getHostString());
        ServerConnector connector = MetricsEndpoint.on(address, this::scrape);
        http = connector;
        try {
            connector.getServer().start();
        } catch (Exception e) {
            stop();
            throw new MetricsProviderLifeCycleException(
                    "cannot serve metrics on " + address + ": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
        LOG.info("Serving Prometheus metrics on {}:{}", address.getHostString(), port());
    }

    private Scrape scrape() {
        Scrape scrape = new Scrape();
        instruments.addTo(scrape);
        JvmInstruments exported = jvm;
        if (exported != null) {
            exported.addTo(scrape);
        }
        return scrape;
    }

    int port() {
        return http == null ? address.getPort() : http.getLocalPort();
    }

    @Override
    public MetricsContext getRootContext() {
        return instruments;
    }

    @Override
    public void stop() {
        if (http != null) {
            LifeCycle.stop(http.getServer());
            http = null;
        }
    }

    /** Feeds {@code mntr} and the admin server. */
    @Override
    public void dump(BiConsumer<String, Object> sink) {
        scrape().forEachSample((name, value) -> {
            long whole = value.longValue();
            sink.accept(name, whole == value ? (Object) whole : (Object) value);
        });
    }

    /** Does nothing: Prometheus would take a counter that went back for a restart. */
    @Override
    public void resetAllValues() {}
}
