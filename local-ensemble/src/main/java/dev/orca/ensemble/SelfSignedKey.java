package dev.orca.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;

/** One key for loopback, in a store that is everyone's identity and all that anyone trusts. */
public final class SelfSignedKey {
    private SelfSignedKey() {}

    /** Returns the file, which must not exist yet. */
    public static Path write(Path keys, String password) {
        try {
            generate(keys, password);
            KeyStore store = KeyStore.getInstance(keys.toFile(), password.toCharArray());
            store.setCertificateEntry("trusted", store.getCertificate("mykey"));
            try (OutputStream out = Files.newOutputStream(keys)) {
                store.store(out, password.toCharArray());
            }
            return keys;
        } catch (IOException | GeneralSecurityException e) {
            throw EnsembleException.cannot("make the key store " + keys, new IOException(e.getMessage(), e));
        } catch (InterruptedException e) {
            throw EnsembleException.interrupted(e);
        }
    }

    private static void generate(Path keys, String password) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-keystore", keys.toString(), "-storepass", password));
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost"));
        command.addAll(List.of("-ext", "san=ip:127.0.0.1,dns:localhost"));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.waitFor() != 0) {
            throw new IOException(output.strip());
        }
    }
}
