package dev.orca.bench.stress;

import static org.apache.zookeeper.CreateMode.EPHEMERAL_SEQUENTIAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT;

import dev.orca.bench.system.LiveHeap;
import dev.orca.bench.system.Wait;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.SelfSignedKey;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.zookeeper.KeeperException.Code;

/** Clients that come, go or contend in great numbers. */
final class ManyClients {
    static final List<Scenario> ALL = List.of(
            new Scenario(
                    "tls-storm",
                    "1,500 TLS clients reconnect after the leader is killed",
                    ManyClients::withTls,
                    ManyClients::tlsStorm),
            new Scenario(
                    "mass-expiry", "10,000 sessions with an ephemeral each vanish at once", ManyClients::massExpiry),
            new Scenario("locks", "20 Curator clients contend for one lock", LockContention::play),
            new Scenario("churn", "20,000 sessions each create, watch and delete a new path", ManyClients::churn));

    private static final String PASSWORD = "only-on-loopback";
    private static final int CHURNING_AT_ONCE = 40;

    private ManyClients() {}

    private static void withTls(EnsembleBuilder builder) {
        builder.config("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory")
                .config("client.portUnification", true)
                .config("authProvider.x509", "org.apache.zookeeper.server.auth.X509AuthenticationProvider")
                .eachServer(server -> {
                    Path keys = keysIn(server.configFile().resolveSibling("..").normalize());
                    if (server.id() == 1) {
                        SelfSignedKey.write(keys, PASSWORD);
                    }
                    for (String store : List.of("ssl.keyStore", "ssl.trustStore")) {
                        server.setConfig(store + ".location", keys).setConfig(store + ".password", PASSWORD);
                    }
                });
    }

    private static Path keysIn(Path ensembleFolder) {
        return ensembleFolder.resolve("keys.p12");
    }

    private static SslContext clientTls(Path keys) throws IOException {
        try {
            KeyStore store = KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray());
            KeyManagerFactory identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            identity.init(store, PASSWORD.toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            return SslContextBuilder.forClient()
                    .sslProvider(SslProvider.JDK)
                    .keyManager(identity)
                    .trustManager(trust)
                    .build();
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot use " + keys, e);
        }
    }

    private static Outcome tlsStorm(Stage stage) throws IOException, InterruptedException {
        List<Caller> callers = stage.crowd.join(
                stage.scaled(1500), stage.ensemble.servers(), clientTls(keysIn(stage.ensemble.folder())));
        Ask write = Ask.set(stage.znode("back", 0), new byte[0]);
        return stage.observe(stage.victim, 1, () -> {
            long start = System.nanoTime();
            stage.leader.kill();
            List<CompletableFuture<Code>> answers =
                    callers.stream().map(caller -> caller.attempt(write)).toList();
            Crowd.await(answers);
            long back = answers.stream().filter(code -> code.join() == Code.OK).count();
            return back + " back in " + Stage.secondsSince(start);
        });
    }

    private static Outcome massExpiry(Stage stage) throws IOException, InterruptedException {
        String parent = stage.znode("members", 0);
        Duration timeout = stage.length().multipliedBy(2).plusSeconds(3);
        List<Caller> callers = stage.crowd.join(
                stage.scaled(10_000),
                new Caller.Habits(stage.ensemble.servers(), timeout, Duration.ofSeconds(1), null));
        Ask register = Ask.create(parent + "/member-", EPHEMERAL_SEQUENTIAL);
        Crowd.await(callers.stream().map(caller -> caller.ask(register)).toList());
        Caller janitor = stage.crowd.one(stage.spared);
        return stage.observe(stage.leader, () -> {
            long start = System.nanoTime();
            callers.forEach(Caller::abandon);
            Wait.until("the sessions to expire", Crowd.PATIENCE, () -> {
                CompletableFuture<Code> answer = janitor.attempt(Ask.delete(parent));
                Crowd.await(answer);
                return answer.join() != Code.NOTEMPTY;
            });
            return "gone after " + Stage.secondsSince(start);
        });
    }

    private static Outcome churn(Stage stage) throws IOException, InterruptedException {
        String prefix = stage.znode("job", 0);
        double before = LiveHeap.megabytes(stage.leader.pid());
        Outcome outcome = stage.observe(stage.leader, () -> {
            long start = System.nanoTime();
            for (int done = 0; done < stage.scaled(20_000); ) {
                List<CompletableFuture<?>> answers = new ArrayList<>();
                for (Caller caller : stage.crowd.join(CHURNING_AT_ONCE, stage.ensemble.servers(), null)) {
                    String path = prefix + done++;
                    answers.add(caller.ask(Ask.create(path, PERSISTENT)));
                    answers.add(caller.ask(Ask.getAndWatch(path)));
                    answers.add(caller.ask(Ask.delete(path)));
                }
                Crowd.await(answers);
                stage.crowd.leave();
            }
            return "done in " + Stage.secondsSince(start);
        });
        double grown = LiveHeap.megabytes(stage.leader.pid()) - before;
        return outcome.remarking(String.format(Locale.ROOT, ", the leader's heap %+.0f MB", grown));
    }
}
