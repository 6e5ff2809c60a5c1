package dev.orca.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassPathsTest {
    /** The distribution reaches upstream's jar through a manifest, and Maven hides a plugin's own SLF4J. */
    @Test
    void areTheSameThroughAManifestAndWithoutSlf4j(@TempDir Path folder) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> !entry.isEmpty() && !entry.contains("slf4j-api"))
                                .map(entry -> Path.of(entry).toUri())
                                .map(URI::toString)
                                .collect(Collectors.joining(" ")));
        Path jar = folder.resolve("plugin.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
            Class<?> flavor = loader.loadClass(Flavor.class.getName());
            Method of = loader.loadClass(ClassPaths.class.getName()).getDeclaredMethod("of", flavor);
            of.setAccessible(true);
            List<?> found = (List<?>)
                    of.invoke(null, flavor.getMethod("named", String.class).invoke(null, "cad"));

            assertThat(withoutSlf4jVersion(found)).isEqualTo(withoutSlf4jVersion(ClassPaths.of(Flavor.named("cad"))));
        }
    }

    private static String withoutSlf4jVersion(List<?> classPath) {
        return classPath.toString().replaceAll("slf4j-api/2[^,]*", "slf4j-api/2");
    }
}
