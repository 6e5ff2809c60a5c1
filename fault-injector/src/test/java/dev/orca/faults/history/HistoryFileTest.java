package dev.orca.faults.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.faults.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryFileTest {
    private final Story story = new Story("cad");
    private Path file;
    private String text;

    @BeforeEach
    void save(@TempDir Path folder) throws IOException {
        story.event(Event.Type.POWER_CUT, 2, "a \"quoted\"\nline");
        story.cas(3, 7, Story.zxid(2, 9));
        story.list(4, 1, 2);
        story.write(8, 0, 0).ends(Operation.Outcome.UNKNOWN);
        file = folder.resolve(HistoryFile.NAME);
        HistoryFile.write(story.history(), file);
        text = Files.readString(file);
    }

    @Test
    void comesBackAsItWasAlsoFromWindows() throws IOException {
        assertThat(HistoryFile.read(file)).isEqualTo(story.history());
        Files.writeString(file, "\ufeff" + text.replace("\n", "\r\n") + "\r\n");
        assertThat(HistoryFile.read(file)).isEqualTo(story.history());
    }

    @Test
    void aHeaderThatNamesNoLineupMeansVotersThatAllRunOrca() throws IOException {
        Files.writeString(file, """
                {"orcaHistory":1,"entries":1,"mode":"cad","servers":3,"schedule":"123","checks":["fifo"],"replay":"x"}
                {"type":"HEALED","atMicros":5}
                """);
        assertThat(HistoryFile.read(file).header())
                .isEqualTo(new History.Header("cad", 3, 0, 0, List.of(), "123", List.of("fifo"), "x"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "orcaHistory":1   | "orcaHistory":2   | line 1: history format 2 is unknown
            "orcaHistory":1   | "other":1         | line 1: not a history
            "server":2        | "server":4        | line 2: there is no server 4 among 3
            "CAS"             | "SWAP"            | line 3: "SWAP" is no valid kind
            "kind":"CAS",     | ''                | line 3: an operation needs a kind
            "endMicros":25    | "endMicros":5     | line 3: an operation must start at 0 or later, and end after
            "elements"        | "members"         | line 4: unknown field "members"
            [1,2]             | [1,2              | line 4: not valid JSON
            """)
    void refusesWithTheLineAndTheReason(String good, String bad, String reason) throws IOException {
        Files.writeString(file, text.replace(good, bad));
        assertThatThrownBy(() -> HistoryFile.read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void refusesAHistoryThatLostItsEnd() throws IOException {
        Files.write(file, text.lines().limit(4).toList());
        assertThatThrownBy(() -> HistoryFile.read(file))
                .hasMessageContaining("line 4: the header promises 4 entries, but there are 3");
    }

    @Test
    void anyDamageIsReadOrRefusedInOneLine() throws IOException {
        Random random = new Random(1);
        int refused = 0;
        for (int attempt = 0; attempt < 1000; attempt++) {
            char[] damaged = text.toCharArray();
            damaged[random.nextInt(damaged.length)] = (char) random.nextInt(128);
            Files.writeString(file, new String(damaged));
            try {
                HistoryFile.read(file);
            } catch (BadInputException e) {
                assertThat(e.getMessage()).contains(", line ").doesNotContain("\n");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(500);
    }
}
