package dev.orca.faults.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.faults.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private final ScheduleParser parser = new ScheduleParser(new Layout(5, 0), Crash.DEFAULT);

    @TempDir
    Path folder;

    @Test
    void readsThePapersNotation() {
        Schedule schedule = parser.parse("12345, 345, 45, 1245, 0");
        assertThat(schedule.steps())
                .extracting(Step::live)
                .containsExactly(
                        List.of(1, 2, 3, 4, 5), List.of(3, 4, 5), List.of(4, 5), List.of(1, 2, 4, 5), List.of());
        assertThat(schedule.kinds()).containsExactly(FaultKind.POWER_CUT);
    }

    @Test
    void readsCrashesFaultsAndHolds() {
        assertThat(parser.parse("345+kill:0+delay:leader:30+pause:4+hold:1500").steps())
                .containsExactly(new Step(
                        List.of(3, 4, 5),
                        new Crash(FaultKind.KILL, 0),
                        List.of(
                                new Fault(FaultKind.DELAY, Victims.Role.LEADER, 30),
                                new Fault(FaultKind.PAUSE, new Victims.Numbered(List.of(4)), 0)),
                        1500));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            12345 346              | step 2 '346': there is no server 6 among 5
            1123                   | server 1 is named twice
            one                    | expected server numbers
            123+explode:1          | unknown fault 'explode'
            123+pause              | pause needs its victims
            123+pause:4            | must strike servers that are live
            123+pause:1:20         | takes no amount
            123+pause:boss         | unknown victim 'boss'
            123+delay:1:soon       | delay takes a whole number from 1 to 60000, not 'soon'
            123+kill:99999999999   | kill takes a whole number
            123+damage:1           | unknown damage ''; choose from flip-log-byte
            123+reconfig:1         | needs every server live
            12345+reconfig:1+pause:2 | no other fault
            ,                      | 1 to 1000 steps
            """)
    void refusesWithTheStepAndTheReason(String text, String reason) {
        assertThatThrownBy(() -> parser.parse(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void refusesAFileWithItsLine() throws IOException {
        Path file = Files.writeString(folder.resolve("walks.txt"), "# two walks\n12345 345\n\n12345 349\n");
        assertThatThrownBy(() -> parser.parseFile(file)).hasMessageContaining("walks.txt, line 4: step 2 '349'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileAsWindowsSavesIt(String charset) throws IOException {
        String text = "\ufeff12345\t345+KILL  # first\r\n\r\n 123\u00a045 \r\n";
        Path file = Files.write(folder.resolve("walks.txt"), text.getBytes(charset));
        assertThat(parser.parseFile(file)).extracting(Schedule::text).containsExactly("12345 345+kill", "123 45");
    }

    @Test
    void aSeedAlwaysGivesTheSameSchedules() {
        ScheduleGenerator generator = new ScheduleGenerator(5, Set.of(FaultKind.POWER_CUT), OptionalInt.of(50));
        assertThat(generator.campaign(1, 2))
                .extracting(Schedule::text)
                .containsExactly("12345 134 34 0", "12345 4 2345 1234");
        assertThat(generator.campaign(1, 9)).startsWith(generator.campaign(1, 2).toArray(Schedule[]::new));
        assertThat(generator.campaign(2, 9)).doesNotContainAnyElementsOf(generator.campaign(1, 9));
    }

    @Test
    void aGivenHoldChangesNothingElse() {
        Set<FaultKind> kinds = Set.of(FaultKind.POWER_CUT, FaultKind.DELAY);
        OptionalInt gap = OptionalInt.of(50);
        assertThat(new ScheduleGenerator(new Layout(5, 0), kinds, gap, OptionalInt.of(Step.DEFAULT_HOLD_MILLIS))
                        .campaign(1, 20))
                .extracting(Schedule::text)
                .isEqualTo(new ScheduleGenerator(5, kinds, gap)
                        .campaign(1, 20).stream()
                                .map(schedule -> schedule.text().replaceAll("\\+hold:\\d+", ""))
                                .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 6, 7})
    void everyDrawnScheduleCanBeTypedAndEveryFaultIsDrawn(int servers) {
        Set<FaultKind> drawn = EnumSet.noneOf(FaultKind.class);
        ScheduleGenerator generator =
                new ScheduleGenerator(servers, EnumSet.allOf(FaultKind.class), OptionalInt.empty());
        for (Schedule schedule : generator.campaign(servers, 500)) {
            assertThat(new ScheduleParser(new Layout(servers, 0), Crash.DEFAULT).parse(schedule.text()))
                    .isEqualTo(schedule);
            assertThat(schedule.kinds()).contains(FaultKind.DAMAGE);
            drawn.addAll(schedule.kinds());
        }
        assertThat(drawn).containsExactly(FaultKind.values());
    }

    @Test
    void rolesResolveToLiveServers() {
        List<Integer> live = List.of(2, 3, 5);
        assertThat(Victims.Role.LEADER.among(live, 2)).containsExactly(2);
        assertThat(Victims.Role.FOLLOWER.among(live, 2)).containsExactly(3);
        assertThat(Victims.Role.LEADER.among(live, 0)).containsExactly(5);
    }
}
