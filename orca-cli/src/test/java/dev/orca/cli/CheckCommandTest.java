package dev.orca.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tickTime=2000          | stock           | a read on a server that lags can be out of date
            orca.mode=cad          | cad             | what anyone has read is never lost
            orca.mode=saucr        | saucr           | writes wait for the disk whenever one is down
            orca.mode=linearizable | linearizable    | every read sees every write acknowledged before it began
            orca.reads=active-set  | disk+active-set | every write waits for an fsync
            orca.writes=memory     | memory+local    | promise: none
            forceSync=no           | stock           | does not cover a power cut
            forceSync=no orca.mode=cad | cad         | forceSync=no has no effect in mode cad
            """)
    void saysWhatAConfigPromises(String line, String mode, String statement) throws IOException {
        Path file = Files.writeString(
                dir.resolve("zoo.cfg"), """
                dataDir=%s
                clientPort=2182
                initLimit=10
                syncLimit=5
                server.1=127.0.0.1:2881:3881;2181
                server.2=127.0.0.1:2882:3882;2182
                server.3=127.0.0.1:2883:3883;2183
                %s
                """.formatted(dir.resolve("elsewhere"), line.replace(' ', '\n')));

        assertThat(Orca.run("check", file).assertExit(0))
                .contains("is valid: 3 voters, mode " + mode + "\n", statement, "myid was not checked");
        assertThat(dir.toFile().list()).containsExactly("zoo.cfg");
    }

    @Test
    void saysWhatALayoutSurvivesAndRefusesOneWithoutADataQuorum() throws IOException {
        String common = """
                dataDir=%s
                initLimit=10
                syncLimit=5
                server.1=127.0.0.1:2881:3881;2181
                server.2=127.0.0.1:2882:3882;2182
                server.3=127.0.0.1:2883:3883;2183
                """.formatted(dir.resolve("elsewhere"));
        Path voter = Files.writeString(dir.resolve("voter.cfg"), common);
        Path witness = Files.writeString(dir.resolve("witness.cfg"), common + "orca.witness=true");
        Path second = Files.writeString(dir.resolve("second.cfg"), common + "orca.witness=true");

        assertThat(Orca.run("check", voter, "--witnesses", 3).assertExit(0))
                .contains("2 data voters and 1 witness [3]", "survives the loss of any 1", "as long as the reserve");
        assertThat(Orca.run("check", witness, voter).assertExit(0))
                .contains("2 data voters and 1 witness")
                .containsOnlyOnce("a witness, with a reserve of 1.0 GB");
        assertThat(Orca.run("check", voter, "--witnesses", "2,3").assertExit(1)).contains("only 1 of 3 voters");
        assertThat(Orca.run("check", witness, second).assertExit(1)).contains("only 1 of 3 voters");
        assertThat(Orca.run("check", voter, "--witnesses", 4).assertExit(2)).contains("[1, 2, 3]");
    }

    @Test
    void findsAFlippedByteInTheLogOfAStoppedServer() throws Exception {
        try (Ensemble ensemble =
                Ensemble.builder().voters(1).mode(Mode.STOCK).separateLogDir().start()) {
            Server server = ensemble.server(1);
            try (ZooKeeper client = server.connect()) {
                client.create("/victim", new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            }
            server.stop();
            Object[] check = {"check", server.dataDir(), "--data-log-dir", server.dataLogDir()};
            Orca.run(check).assertExit(0);

            for (String name : List.of("marker", "roster")) {
                Path file = server.dataDir().resolve("orca").resolve(name);
                byte[] good = Files.readAllBytes(file);
                Files.writeString(file, "garbage");
                assertThat(Orca.run(check).assertExit(1)).contains("damage: " + file);
                Files.write(file, good);
            }

            for (File log : server.dataLogDir().resolve("version-2").toFile().listFiles()) {
                try (RandomAccessFile file = new RandomAccessFile(log, "rw")) {
                    byte[] head = new byte[4096];
                    file.read(head);
                    int victim = new String(head, StandardCharsets.ISO_8859_1).indexOf("victim");
                    if (victim >= 0) {
                        file.seek(victim);
                        file.write('V');
                    }
                }
            }
            assertThat(Orca.run(check).assertExit(1)).contains("damage: ");
        }
    }

    @Test
    void aFolderWithoutDataIsBadUsage() {
        assertThat(Orca.run("check", dir).assertExit(2)).hasLineCount(1);
    }

    @Test
    void aMissingFileIsBadUsage() {
        assertThat(Orca.run("check", dir.resolve("none.cfg")).assertExit(2))
                .hasLineCount(1)
                .contains("no such file");
    }
}
