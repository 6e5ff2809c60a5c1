package dev.orca.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import dev.orca.server.backup.Backup;
import dev.orca.server.storage.folder.DataFolder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.file.PathUtils;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.persistence.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupAndRestoreTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @TempDir
    Path dir;

    @Test
    void aFollowersFolderIsEnoughToRestoreEveryServerAndNoLockGetsASecondHolder() throws Exception {
        Path backup = dir.resolve("tree.snap.gz");
        try (Ensemble ensemble = Ensemble.builder().mode(Mode.LINEARIZABLE).start()) {
            ensemble.awaitMode(Mode.LINEARIZABLE);
            Server follower = ensemble.followers().get(0);
            Server absent = ensemble.followers().get(1);
            Set<KeeperState> states = ConcurrentHashMap.newKeySet();
            ZooKeeper holder = follower.connect(Duration.ofSeconds(40), event -> states.add(event.getState()));
            byte[] large = new byte[900_000];
            new Random(1).nextBytes(large);
            create(holder, "/kept", large, CreateMode.PERSISTENT);
            create(holder, "/lock", null, CreateMode.EPHEMERAL);
            for (int again = 0; again < 2; again++) {
                assertThat(Orca.run("backup", backup, "--config", follower.configFile())
                                .assertExit(0))
                        .contains("(1 ephemeral)");
            }
            holder.delete("/lock", -1);
            create(holder, "/later", null, CreateMode.PERSISTENT);
            long laterZxid = holder.exists("/later", false).getMzxid();
            absent.stop();

            assertThat(Orca.answering("no", "restore", backup, "--config", follower.configFile())
                            .assertExit(1))
                    .contains("It replaces:", "nothing was changed");
            assertThat(holder.exists("/later", false)).isNotNull();
            assertThat(Orca.answering("yes", "restore", backup, "--config", follower.configFile())
                            .assertExit(0))
                    .contains("Restored. Servers [" + absent.id() + "] take it when they return.");

            await().atMost(PATIENCE).until(() -> states.contains(KeeperState.Expired));
            ensemble.start();
            for (Server server : ensemble.servers()) {
                try (ZooKeeper reader = server.connect()) {
                    assertThat(reader.getChildren("/", false)).containsExactly("kept", "zookeeper");
                    assertThat(reader.getData("/kept", false, null)).isEqualTo(large);
                    assertThat(reader.setACL("/kept", ZooDefs.Ids.OPEN_ACL_UNSAFE, -1))
                            .isNotNull();
                    assertThat(reader.setData("/", null, -1).getMzxid()).isGreaterThan(laterZxid);
                }
            }

            seedsNewFoldersAfterADisaster(ensemble, backup, laterZxid);
        }
    }

    @Test
    void aRestoreThatDiesWithItsLeaderNeverUndoesWhatTheOthersWriteAfterwards() throws Exception {
        Path backup = dir.resolve("backup");
        try (Ensemble ensemble = Ensemble.builder().mode(Mode.CAD).start()) {
            ensemble.awaitMode(Mode.CAD);
            Server leader = ensemble.awaitLeader();
            List<Server> others = ensemble.followers();
            Orca.run("backup", backup, "--config", leader.configFile()).assertExit(0);
            CompletableFuture<Orca> restore = CompletableFuture.supplyAsync(() -> Orca.answeringAfter(
                    () -> others.forEach(Server::pause), "yes", "restore", backup, "--config", leader.configFile()));
            await().atMost(PATIENCE)
                    .until(() -> Files.readString(leader.dataDir().resolve("version-2/currentEpoch"))
                                    .length()
                            > 3);
            leader.kill();
            assertThat(restore.get().assertExit(1)).contains("has not come back");
            others.forEach(Server::resume);
            ensemble.awaitLeader(others);
            try (ZooKeeper client = others.get(0).awaitServing().connect()) {
                create(client, "/afterwards", null, CreateMode.PERSISTENT);
                assertThat(client.exists("/afterwards", false)).isNotNull();
            }

            leader.start();
            await().atMost(PATIENCE)
                    .until(() -> leader.mntr().containsKey("zk_server_state")
                            || leader.mntr().getOrDefault("zk_orca_waiting", "").contains("--accept-loss"));
            if (!leader.mntr().containsKey("zk_server_state")) {
                Orca.run("recover", leader.configFile(), "--accept-loss", "--yes")
                        .assertExit(0);
            }
            ensemble.awaitServing();
            for (Server server : ensemble.servers()) {
                try (ZooKeeper client = server.connect()) {
                    assertThat(client.exists("/afterwards", false))
                            .as("%s", server)
                            .isNotNull();
                }
            }
        }
    }

    private static void seedsNewFoldersAfterADisaster(Ensemble ensemble, Path backup, long lostZxid) throws Exception {
        ensemble.kill(ensemble.servers());
        for (Server server : ensemble.servers()) {
            assertThat(Orca.run("restore", backup, "--into", server.configFile())
                            .assertExit(1))
                    .contains("is not empty");
            PathUtils.deleteDirectory(server.dataDir().resolve("version-2"));
            PathUtils.deleteDirectory(server.dataDir().resolve("orca"));
            Orca.run("restore", backup, "--into", server.configFile()).assertExit(0);
            Orca.run("check", server.dataDir()).assertExit(0);
        }
        ensemble.server(1).setFlavor(Flavor.ZOOKEEPER);
        ensemble.start();
        for (Server server : ensemble.servers()) {
            try (ZooKeeper reader = server.connect()) {
                assertThat(reader.getChildren("/", false)).containsExactlyInAnyOrder("kept", "zookeeper");
                assertThat(reader.setData("/kept", null, -1).getMzxid()).isGreaterThan(lostZxid);
            }
            assertThat(server.metric("zk_digest_mismatches_count")).isZero();
        }
    }

    @Test
    void aStandaloneServerTakesCredentialsThatAnAclNamesAndNoBadFile() throws Exception {
        Path backup = dir.resolve("backup");
        Path good = Files.writeString(dir.resolve("good"), "\ufeff# ours\r\ndigest root:pass word \r\n");
        Path wrong = Files.writeString(dir.resolve("wrong"), "digest root:guess\n");
        try (Ensemble ensemble = Ensemble.builder()
                        .voters(1)
                        .mode(Mode.CAD)
                        .config("standaloneEnabled", true)
                        .start();
                ZooKeeper root = ensemble.connect();
                ZooKeeper other = ensemble.connect()) {
            String server = "--server=" + ensemble.connectString();
            root.addAuthInfo("digest", "root:pass word".getBytes(UTF_8));
            other.addAuthInfo("digest", "other:x".getBytes(UTF_8));
            root.create("/secret", new byte[5], ZooDefs.Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);

            assertThat(Orca.run("backup", backup, server, "--auth-file", good).assertExit(1))
                    .contains("not allowed");
            root.setACL("/", Arrays.asList(ZooDefs.Ids.CREATOR_ALL_ACL.get(0), ZooDefs.Ids.OPEN_ACL_UNSAFE.get(0)), -1);
            Orca.run("backup", backup, server, "--auth-file", good).assertExit(0);
            byte[] saved = Files.readAllBytes(backup);
            assertThat(Orca.run("backup", backup, server, "--auth-file", wrong).assertExit(1))
                    .contains("not allowed");
            assertThat(Orca.run("restore", backup, server, "--yes").assertExit(1))
                    .contains("not allowed");
            assertThat(Orca.run("top", server).assertExit(1)).contains("not allowed");
            other.create("/others", new byte[7], ZooDefs.Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
            assertThat(Orca.run("backup", backup, server, "--auth-file", good).assertExit(1))
                    .contains("admin server is closed");
            assertThat(Orca.run("backup", ensemble.server(1).configFile(), server)
                            .assertExit(2))
                    .contains("--config");
            assertThat(backup).hasBinaryContent(saved);
            assertThat(DataFolder.list(dir)).containsExactly(backup, good, wrong);

            assertThat(Orca.run("du", server, "--auth-file", good).assertExit(0))
                    .containsPattern("5 B +1 +/secret")
                    .containsPattern("0 B +1 +/others")
                    .contains("may not read 1 ");
            refusesEachBadFile(saved, ensemble.server(1));
            refusesAFileThatIsReplacedAtThePrompt(saved, ensemble.server(1));
            servesOnIfTheTreeCannotBeStored(backup, ensemble.server(1));
            assertThat(root.exists("/secret", false)).isNotNull();

            Orca.run("restore", backup, "--yes", "--config", ensemble.server(1).configFile())
                    .assertExit(0);
            ensemble.server(1).kill();
            try (ZooKeeper reader = ensemble.start().connect()) {
                assertThat(reader.getChildren("/", false)).containsExactly("secret", "zookeeper");
            }
        }
    }

    private void refusesEachBadFile(byte[] sound, Server server) throws IOException {
        Path bad = dir.resolve("bad");
        assertThat(Orca.run("check", Files.write(bad, sound)).assertExit(0)).contains("sound backup", "5 znodes");
        assertThat(Orca.run("check", Files.writeString(bad, "{\"error\":\"Not authorized\"}"))
                        .assertExit(1))
                .contains("no backup either");
        assertThat(Orca.run("restore", bad, "--yes", "--config", server.configFile())
                        .assertExit(1))
                .contains("no ZooKeeper snapshot");
        assertThat(Orca.run("check", Files.write(bad, Arrays.copyOf(sound, sound.length / 2)))
                        .assertExit(1))
                .contains("is cut short");
        assertThat(Orca.run("restore", bad, "--yes", "--config", server.configFile())
                        .assertExit(1))
                .contains("is cut short");
    }

    private void refusesAFileThatIsReplacedAtThePrompt(byte[] shown, Server server) throws IOException {
        Path hourly = Files.write(dir.resolve("hourly"), shown);
        String config = "--config=" + server.configFile();
        Runnable nextBackup = () -> Orca.run("backup", hourly, config).assertExit(0);
        assertThat(Orca.answeringAfter(nextBackup, "yes", "restore", hourly, config)
                        .assertExit(1))
                .contains("nothing was changed", "has been replaced");
    }

    private static void servesOnIfTheTreeCannotBeStored(Path backup, Server server) throws IOException {
        long epoch = Backup.read(new ByteArrayInputStream(Files.readAllBytes(backup)), 1 << 16)
                .epochToRestoreOver(0);
        long zxid = (epoch << 32) + 1;
        Path inTheWay =
                new DataFolder(server.dataDir(), server.dataLogDir()).staged("restore." + Util.makeSnapshotName(zxid));
        Files.createDirectories(inTheWay.resolve("taken"));
        assertThat(Orca.run("restore", backup, "--yes", "--config", server.configFile())
                        .assertExit(1))
                .contains("nothing was restored", "cannot store");
        PathUtils.deleteDirectory(inTheWay);
    }

    private static void create(ZooKeeper client, String path, byte[] value, CreateMode mode) throws Exception {
        client.create(path, value, ZooDefs.Ids.OPEN_ACL_UNSAFE, mode);
    }
}
