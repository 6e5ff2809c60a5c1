package dev.orca.server.address;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Properties;
import org.apache.zookeeper.KeeperException.BadArgumentsException;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig.ConfigException;
import org.apache.zookeeper.server.quorum.flexible.QuorumMaj;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WildcardsTest {
    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "[::]"})
    void onlyTheHostOfAWildcardIsFilled(String wildcard) throws ConfigException {
        QuorumVerifier heard = servers(wildcard + ":11:12:observer;2181", "192.0.2.2:1:2", wildcard + ":1:2");

        Wildcards.fill(heard, servers("192.0.2.1:1:2", "192.0.2.22:1:2"));

        assertThat(heard.getAllMembers().get(1L)).hasToString("192.0.2.1:11:12:observer;0.0.0.0:2181");
        assertThat(heard.getAllMembers().get(2L)).hasToString("192.0.2.2:1:2:participant");
        assertThat(Wildcards.hasWildcard(heard, 3)).isTrue();
    }

    @Test
    void aReconfigBringsNoWildcardIn() throws ConfigException {
        QuorumVerifier current = servers("192.0.2.1:1:2");

        assertThatThrownBy(() -> Wildcards.checkReconfig(current, servers("192.0.2.1:1:2", "0.0.0.0:1:2")))
                .isInstanceOf(BadArgumentsException.class)
                .hasMessageContaining("server.2");
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, 0.0.0.0", "0.0.0.0, 0.0.0.0", "192.0.2.1, 192.0.2.3"})
    void oneThatWorksOrIsThereAlreadyStopsNoReconfig(String first, String joiner) throws ConfigException {
        QuorumVerifier current = servers(first + ":1:2", "0.0.0.0:3:4");
        QuorumVerifier next = servers(first + ":1:2", "0.0.0.0:3:4", joiner + ":5:6");

        assertThatCode(() -> Wildcards.checkReconfig(current, next)).doesNotThrowAnyException();
    }

    private static QuorumVerifier servers(String... lines) throws ConfigException {
        Properties members = new Properties();
        for (int i = 0; i < lines.length; i++) {
            members.setProperty("server." + (i + 1), lines[i]);
        }
        return new QuorumMaj(members);
    }
}
