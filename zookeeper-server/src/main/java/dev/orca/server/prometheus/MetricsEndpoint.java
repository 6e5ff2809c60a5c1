package dev.orca.server.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import javax.servlet.AsyncContext;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.ConnectionLimit;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.AbstractHandler;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.MultiMap;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/** Serves scrapes. No thread waits for a scraper's request or for it to take the answer, so none can block another. */
final class MetricsEndpoint extends AbstractHandler {
    private static final int MAX_THREADS = 6;
    private static final int MAX_CONNECTIONS = 256;
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(10);

    private final Supplier<Scrape> metrics;

    private MetricsEndpoint(Supplier<Scrape> metrics) {
        this.metrics = metrics;
    }

    /** The server is not started yet. */
    static ServerConnector on(InetSocketAddress address, Supplier<Scrape> metrics) {
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 2);
        threads.setName("metrics");
        threads.setDaemon(true);
        Server server = new Server(threads);
        server.addBean(new ScheduledExecutorScheduler("metrics-timer", true));
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        ServerConnector connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
        connector.setHost(address.getHostString());
        connector.setPort(address.getPort());
        connector.setIdleTimeout(IDLE_LIMIT.toMillis());
        server.addConnector(connector);
        server.addBean(new ConnectionLimit(MAX_CONNECTIONS, server));
        GzipHandler compressed = new GzipHandler();
        compressed.setHandler(new MetricsEndpoint(metrics));
        server.setHandler(compressed);
        return connector;
    }

    @Override
    public void handle(String path, Request request, HttpServletRequest unused, HttpServletResponse response)
            throws IOException {
        request.setHandled(true);
        String text;
        if (path.equals("/-/healthy")) {
            text = "Exporter is Healthy.";
        } else {
            // Not the request's parameters: those would wait for a form in its body.
            MultiMap<String> query = new MultiMap<>();
            request.getHttpURI().decodeQueryTo(query);
            Set<String> names = Set.copyOf(query.getOrDefault("name[]", List.of()));
            text = metrics.get().text(name -> names.isEmpty() || names.contains(name));
        }
        response.setContentType(Scrape.CONTENT_TYPE);
        AsyncContext answer = request.startAsync();
        request.getResponse()
                .getHttpOutput()
                .sendContent(ByteBuffer.wrap(text.getBytes(UTF_8)), Callback.from(answer::complete));
    }
}
