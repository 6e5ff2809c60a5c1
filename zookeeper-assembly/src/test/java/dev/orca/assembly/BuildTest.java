package dev.orca.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.client.OrcaClient;
import java.io.DataInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** What users of {@code mvn install} rely on. It reads the poms, since a second build would take minutes. */
class BuildTest {
    private static final Path CHECKOUT = Path.of("..");
    private static final int JAVA_11_CLASS_VERSION = 55;

    @Test
    void aModuleWithoutAJarIsNotInstalledSinceMavenWouldFail() throws Exception {
        List<String> modules = inPom(".", "/project/modules/module");
        assertThat(modules).contains("zookeeper-assembly");

        assertThat(modules)
                .filteredOnAssertions(
                        module -> assertThat(inPom(module, "//skipIfEmpty")).contains("true"))
                .allSatisfy(module -> assertThat(inPom(module, "/project/properties/maven.install.skip"))
                        .containsExactly("true"));
    }

    @Test
    void theClientLibraryBuildsWithoutAnyOtherModule() throws Exception {
        assertThat(inPom("zookeeper-client", "//dependency/groupId"))
                .contains("org.apache.zookeeper")
                .doesNotContain("dev.orca");
    }

    @Test
    void theClientLibraryIsCompiledForJava11() throws Exception {
        try (DataInputStream in = new DataInputStream(OrcaClient.class.getResourceAsStream("OrcaClient.class"))) {
            in.skipNBytes(Integer.BYTES + Short.BYTES); // The magic number and the minor version.
            assertThat(in.readUnsignedShort()).isEqualTo(JAVA_11_CLASS_VERSION);
        }
    }

    private static List<String> inPom(String module, String path) throws Exception {
        Document pom = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(CHECKOUT.resolve(module).resolve("pom.xml").toFile());
        NodeList nodes = (NodeList) XPathFactory.newInstance().newXPath().evaluate(path, pom, XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(index -> nodes.item(index).getTextContent())
                .toList();
    }
}
