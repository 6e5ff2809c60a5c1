package dev.orca.suites;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;

/** ZooKeeper's test jar lacks the key stores that its TLS tests open. This makes a self-signed key for localhost. */
public final class SuiteKeys {
    private static final String PASSWORD = "testpass";

    private SuiteKeys() {}

    /** Writes the stores into the folder that is the only argument. */
    public static void main(String[] arguments) throws IOException, InterruptedException, GeneralSecurityException {
        Path keys = Files.createDirectories(Path.of(arguments[0])).resolve("testKeyStore.jks");
        Files.deleteIfExists(keys);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", keys.toString()));
        command.addAll(List.of("-genkeypair -storetype JKS -keyalg EC -dname CN=localhost -storepass %1$s -keypass %1$s"
                .formatted(PASSWORD)
                .split(" ")));
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IOException("keytool could not make " + keys);
        }
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "trusted",
                KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()).getCertificate("mykey"));
        try (OutputStream out = Files.newOutputStream(keys.resolveSibling("testTrustStore.jks"))) {
            trusted.store(out, PASSWORD.toCharArray());
        }
    }
}
