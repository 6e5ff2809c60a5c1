package dev.orca.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.zookeeper.server.ServerConfig;
import org.apache.zookeeper.server.embedded.ZooKeeperServerEmbedded;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig.ConfigException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A configuration gets the promise that it names, or a refusal in one line. One that names none starts. */
class NamedPromiseTest {
    private static final String MODE = "orca.mode=linearizable\n";
    private static final String TWO = "server.1=127.0.0.1:2881:3881\nserver.2=127.0.0.1:2882:3882\n";
    private static final String THREE = TWO + "server.3=127.0.0.1:2883:3883\n";

    @TempDir
    Path dir;

    private Properties systemProperties;

    @BeforeEach
    void writeMyId() throws IOException {
        systemProperties = (Properties) System.getProperties().clone();
        Files.writeString(dir.resolve("myid"), "2\n");
    }

    @AfterEach
    void restoreWhatParsingSets() {
        System.setProperties((Properties) systemProperties.clone());
        QuorumPeerConfig.setReconfigEnabled(false);
        QuorumPeerConfig.setStandaloneEnabled(true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "orca_mode=linearizable",
                "Orca.Mode=linearizable",
                "ORCA_MODE=cad",
                "ZOO_ORCA_MODE=cad",
                "orca-mode=stock",
                "orcaMode=cad",
                "ocra.mode=cad",
                "orka.mdoe=cad",
                "orca mode=cad",
                "orca=cad",
                "mode=linearizable",
                "\"orca.mode\": \"cad\"",
                "-Dzookeeper.orca.mode=cad",
                "orca\u3002mode=cad",
                "\uff4f\uff52\uff43\uff41.mode=stock",
                "export ORCA_MODE=cad",
                "4lw.commands.whitelist=mntrorca.mode=cad",
                "dataLogDir=C:\\\\log\\\norca.mode=cad",
                "orca_writes=disk",
                "orca_reads=active-set",
                "ocra.durablePath=/locks"
            })
    void aLineThatNearlyNamesAPromiseIsRefused(String line) {
        refusalOf(line + "\n" + THREE).hasMessageStartingWith(file() + ":1: ").hasMessageContaining("orca.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Server.1=127.0.0.1:2881:3881",
                "server1=127.0.0.1:2881:3881",
                "server_1=127.0.0.1:2881:3881;2181",
                "sever.1=[::1]:2881:3881:participant",
                "server 1=127.0.0.1:2881:3881",
                "zookeeper.server.1=127.0.0.1:2881:3881",
                "\u200bserver.1=127.0.0.1:2881:3881",
                "ZOO_SERVERS=server.1=127.0.0.1:2881:3881 server.2=127.0.0.1:2882:3882",
                "dynamicconfigfile=/conf/zoo.cfg.dynamic",
                "Group.1=1:2:3",
                "wieght.1=2"
            })
    void aLostMemberIsRefusedUnderAModeAndWarnedOfWithoutOne(String line) throws Exception {
        assertThat(parse(line + "\n").warnings()).singleElement().asString().contains(":1: ", "has no effect");

        refusalOf(line + "\n" + MODE)
                .hasMessageStartingWith(file() + ":1: ")
                .hasMessageContaining("the promise of mode linearizable would not hold");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "forceSync=no",
                "forceMode=on",
                "mode=cluster",
                "readonlymode.enabled=true",
                "orcalePath=/oracle",
                "orchestrator=kubernetes",
                "ssl.keyStore.password=cad",
                "admin.serverAddress=2001:470:1::1",
                "admin.serverPort=8081",
                "serverPort=2888",
                "leaderServes=no",
                "authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider",
                "snapCount=5000 # orca.mode=cad comes later"
            })
    void anyOtherLineChangesNoMode(String line) throws Exception {
        assertThat(parse(THREE + line + "\n").orca().mode()).isEqualTo(Mode.STOCK);
        assertThat(parse(THREE + MODE + line + "\n").orca().mode()).isEqualTo(Mode.LINEARIZABLE);
    }

    @ParameterizedTest
    @CsvSource({
        "orca.mode, zookeeper.orca.mode",
        "zookeeper.orca_mode, zookeeper.orca.mode",
        "Zookeeper.Orca.Mode, zookeeper.orca.mode",
        "zookeeper.ocra.writes, zookeeper.orca.writes"
    })
    void aPropertyThatNearlyNamesAPromiseIsRefused(String name, String meant) {
        System.setProperty(name, "saucr");

        refusalOf(THREE).hasMessage("system property %s: it has no effect; did you mean %s?", name, meant);
    }

    @Test
    void aPropertyCannotUndoTheModeOfAFile() throws Exception {
        System.setProperty("zookeeper.orca.writes", "memory");

        refusalOf(MODE + THREE).hasMessageContaining("orca.writes: it would change the mode at " + file() + ":1");
        assertThat(parse("orca.mode=cad\n" + THREE).orca().mode()).isEqualTo(Mode.CAD);
    }

    @Test
    void anOracleIsRefusedOutsideStockWhereverItCouldDecide() throws Exception {
        String oracle = "oraclePath=/oracle\n";
        assertThat(parse(oracle + TWO).warnings()).isEmpty();
        assertThat(parse(oracle + TWO + "orca.mode=stock\n").warnings()).isEmpty();
        assertThat(parse(oracle + THREE + MODE).warnings()).isEmpty();

        refusalOf(oracle + TWO + MODE).hasMessageContaining(":1: oraclePath: ");
        refusalOf(oracle + THREE + MODE + "reconfigEnabled=true\n").hasMessageContaining(":1: oraclePath: ");
    }

    @Test
    void aConnectionFactoryOfOnesOwnIsRefusedOutsideStock() throws Exception {
        parse("serverCnxnFactory=org.apache.zookeeper.server.NIOServerCnxnFactory\n" + THREE + "orca.mode=cad\n");
        restoreWhatParsingSets();
        parse("serverCnxnFactory=com.example.Factory\n" + THREE);

        refusalOf(THREE + MODE).hasMessageStartingWith("system property zookeeper.serverCnxnFactory: ");
        refusalOf("serverCnxnFactory=com.example.Factory\n" + THREE + MODE)
                .hasMessageStartingWith(file() + ":1: serverCnxnFactory: expected ZooKeeper's Netty or NIO factory");
    }

    @Test
    void aServerThatListsOnlyAnotherIsRefusedUnderAMode() throws Exception {
        String another = "server.1=127.0.0.1:2881:3881\n";
        assertThat(parse(another).isDistributed()).isFalse();
        assertThat(parse("server.2=127.0.0.1:2882:3882\n" + MODE).warnings()).isEmpty();

        refusalOf(another + MODE).hasMessageContaining("this server would run alone; add server.2");
    }

    @Test
    void aMemberThatWentDownAcknowledgingFromMemoryMakesNoPromiseAlone() throws Exception {
        Path setMarker = Path.of(
                getClass().getResource("/release-0.1.0/data/orca/marker").toURI());
        Files.copy(setMarker, Files.createDirectory(dir.resolve("orca")).resolve("marker"));

        refusalOf(MODE).hasMessageContaining("may lack writes that it acknowledged");
        assertThat(parse(MODE + THREE).isDistributed()).isTrue();
        assertThat(parse("orca.mode=stock\n").isDistributed()).isFalse();
    }

    @Test
    void theStandaloneMainClassRefusesAnEnsemblesFileUnderAMode() throws Exception {
        new ServerConfig().parse(write(THREE));
        String named = write(THREE + MODE);

        assertThatThrownBy(() -> new ServerConfig().parse(named)).hasMessageContaining("start QuorumPeerMain");
    }

    @Test
    void anEmbeddedServerIsCheckedToo() {
        Properties settings = new Properties();
        settings.putAll(Map.of("clientPort", "2182", "orca.mode", "cad", "Server.1", "127.0.0.1:2881:3881"));

        assertThatThrownBy(ZooKeeperServerEmbedded.builder().baseDir(dir).configuration(settings)::build)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("did you mean server.1?");
    }

    private AbstractThrowableAssert<?, ?> refusalOf(String lines) {
        return assertThatThrownBy(() -> parse(lines))
                .isInstanceOf(ConfigException.class)
                .hasMessageNotContaining("\n");
    }

    private ZooCfg parse(String lines) throws Exception {
        ZooCfg config = new ZooCfg();
        config.parse(write(lines));
        return config;
    }

    private String write(String lines) throws IOException {
        String basics = "initLimit=10\nsyncLimit=5\nclientPort=2182\ndataDir=" + dir + "\n";
        return Files.writeString(file(), lines + basics).toString();
    }

    private Path file() {
        return dir.resolve("zoo.cfg");
    }
}
