package dev.orca.ensemble;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The class path of a server, picked from what our own class loader can see. Each jar is found by a file in it. That
 * works under any loader, and keeps the caller's own libraries and logging setup away from the servers.
 */
final class ClassPaths {
    /** Where a distribution keeps ZooKeeper's own jar. */
    static final String UPSTREAM_FOLDER = "lib/upstream";

    private static final List<String> ORCA = classes(
            "dev.orca.server.config.OrcaConfig",
            "dev.orca.cad.Mode",
            "dev.orca.saucr.EpochRule",
            "dev.orca.tree.Tree",
            "dev.orca.query.Query",
            "dev.orca.core.Zxids");
    private static final List<String> ZOOKEEPER = classes("org.apache.zookeeper.ZooKeeperMain");
    private static final List<String> SLF4J_2 = classes("org.slf4j.spi.SLF4JServiceProvider");
    private static final List<String> AGENT = classes("dev.orca.agent.FaultAgent", "org.objectweb.asm.ClassReader");
    private static final String NETTY = "META-INF/io.netty.versions.properties";
    private static final List<String> LIBRARIES = classes(
            "org.apache.jute.Record",
            "org.apache.logging.log4j.Logger",
            "org.apache.logging.log4j.core.Logger",
            "org.apache.logging.slf4j.SLF4JServiceProvider",
            "org.apache.commons.io.IOUtils",
            "com.codahale.metrics.Reservoir",
            "org.xerial.snappy.Snappy",
            "org.jctools.queues.MpscArrayQueue",
            "org.HdrHistogram.Recorder",
            "io.prometheus.metrics.config.PrometheusProperties",
            "io.prometheus.metrics.core.metrics.Counter",
            "io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter",
            "io.prometheus.metrics.instrumentation.jvm.JvmMetrics",
            "io.prometheus.metrics.model.snapshots.Labels",
            "io.prometheus.metrics.tracer.common.SpanContext",
            "io.prometheus.metrics.tracer.initializer.SpanContextSupplier",
            "io.netty.internal.tcnative.SSL",
            "javax.servlet.Servlet",
            "org.eclipse.jetty.server.Server",
            "org.eclipse.jetty.servlet.ServletHolder",
            "org.eclipse.jetty.security.SecurityHandler",
            "org.eclipse.jetty.http.HttpField",
            "org.eclipse.jetty.io.EndPoint",
            "org.eclipse.jetty.util.Callback",
            "org.eclipse.jetty.util.ajax.JSON",
            "com.fasterxml.jackson.databind.ObjectMapper",
            "com.fasterxml.jackson.core.JsonFactory",
            "com.fasterxml.jackson.annotation.JsonProperty");

    private ClassPaths() {}

    static List<Path> of(Flavor flavor) throws IOException {
        Optional<Path> distribution = flavor.distribution();
        return distribution.isPresent() ? ofDistribution(distribution.get()) : ofThisBuild(flavor);
    }

    /** Its own libraries too, and only the agent from us. */
    private static List<Path> ofDistribution(Path folder) throws IOException {
        List<Path> entries = new ArrayList<>();
        for (String part : List.of("lib", UPSTREAM_FOLDER)) {
            try (Stream<Path> files = Files.list(folder.resolve(part))) {
                files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(entries::add);
            }
        }
        entries.addAll(firstHolders(AGENT));
        return List.copyOf(entries);
    }

    private static List<Path> ofThisBuild(Flavor flavor) throws IOException {
        List<Path> orca = firstHolders(ORCA);
        Path upstream = holders(ZOOKEEPER.get(0)).stream()
                .filter(jar -> !orca.contains(jar))
                .findFirst()
                .orElseThrow(() -> new IOException("ZooKeeper's own jar is not on the class path"));
        Set<Path> entries = new LinkedHashSet<>(flavor.isOrca() ? orca : List.of());
        entries.add(upstream);
        List<Path> slf4j = firstHolders(SLF4J_2);
        entries.addAll(slf4j.isEmpty() ? slf4jInRepositoryOf(upstream) : slf4j);
        entries.addAll(firstHolders(LIBRARIES));
        entries.addAll(holders(NETTY));
        entries.addAll(firstHolders(AGENT));
        return List.copyOf(entries);
    }

    /** Maven downloads a plugin's SLF4J, and then hides it behind its own, which is too old for our Log4j2 binding. */
    private static List<Path> slf4jInRepositoryOf(Path zookeeperJar) throws IOException {
        Path versions =
                zookeeperJar.resolveSibling("../../../../slf4j/slf4j-api").normalize();
        if (!Files.isDirectory(versions)) {
            throw new IOException("slf4j-api 2 is not on the class path");
        }
        try (Stream<Path> files = Files.walk(versions, 2)) {
            return files
                    .filter(file -> file.getFileName().toString().matches("slf4j-api-2[0-9.]+jar"))
                    .max(Comparator.naturalOrder())
                    .stream()
                    .toList();
        }
    }

    private static List<String> classes(String... names) {
        return Stream.of(names).map(name -> name.replace('.', '/') + ".class").toList();
    }

    private static List<Path> firstHolders(List<String> resources) throws IOException {
        List<Path> found = new ArrayList<>();
        for (String resource : resources) {
            holders(resource).stream().findFirst().ifPresent(found::add);
        }
        return found;
    }

    /** The jars and class folders that hold a resource. */
    private static List<Path> holders(String resource) throws IOException {
        List<Path> found = new ArrayList<>();
        for (URL url : Collections.list(ClassPaths.class.getClassLoader().getResources(resource))) {
            String location = url.toString().replace(" ", "%20");
            String root = location.startsWith("jar:")
                    ? location.substring("jar:".length(), location.lastIndexOf("!/"))
                    : location.substring(0, location.length() - resource.length());
            found.add(Path.of(URI.create(root)));
        }
        return found;
    }
}
