package dev.orca.server.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.X509KeyManager;
import org.apache.zookeeper.common.X509Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecryptedKeysTest {
    private static final String PASSWORD = "only-for-a-test";

    @Test
    void eachKeyIsDecryptedOnceAndKeepsItsOwnCertificate(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        List<String> types = List.of("EC", "RSA");
        for (String type : types) {
            addKey(file, type);
        }
        X509KeyManager keys =
                (X509KeyManager) DecryptedKeys.of(X509Util.createKeyManager(file.toString(), PASSWORD, "PKCS12"));

        for (String type : types) {
            PrivateKey first = keys.getPrivateKey(keys.chooseServerAlias(type, null, null));
            String again = keys.chooseServerAlias(type, null, null);

            assertThat(keys.getPrivateKey(again)).isSameAs(first);
            assertThat(first.getAlgorithm()).isEqualTo(type);
            assertThat(keys.getCertificateChain(again)[0].getPublicKey().getAlgorithm())
                    .isEqualTo(type);
        }
    }

    private static void addKey(Path file, String type) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-keystore", file.toString(), "-storepass", PASSWORD));
        command.addAll(List.of("-genkeypair", "-keyalg", type, "-alias", type + ".key", "-dname", "CN=localhost"));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        byte[] output = keytool.getInputStream().readAllBytes();
        assertThat(keytool.waitFor()).as(new String(output, UTF_8)).isZero();
    }
}
