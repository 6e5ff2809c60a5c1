package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;

/** One key for loopback, in a store that is everyone's identity and all that anyone trusts. */
public final class SelfSignedKey {
    private SelfSignedKey() {}

    public static Path write(Path keys, String password) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", keys.toString()));
        command.addAll(List.of(("-genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1,dns:localhost"
                        + " -J-XX:TieredStopAtLevel=1 -storepass " + password)
                .split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(keys.toFile(), password.toCharArray());
        store.setCertificateEntry("trusted", store.getCertificate("mykey"));
        try (OutputStream out = Files.newOutputStream(keys)) {
            store.store(out, password.toCharArray());
        }
        return keys;
    }
}
