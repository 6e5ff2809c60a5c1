package dev.orca.faults.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WitnessScheduleTest {
    @ParameterizedTest
    @CsvSource({"3, 1", "4, 1", "5, 1", "5, 2", "7, 3"})
    void everyDrawnScheduleCouldBeTyped(int voters, int witnesses) {
        Layout layout = new Layout(voters, witnesses);
        assertThat(draw(layout))
                .allSatisfy(schedule -> assertThat(new ScheduleParser(layout, Crash.DEFAULT).parse(schedule.text()))
                        .isEqualTo(schedule));
    }

    @Test
    void sitesAreLostInTurnAndFaultsStrikeTheWitness() {
        List<String> texts = draw(new Layout(5, 1)).stream().map(Schedule::text).toList();
        assertThat(texts)
                .anyMatch(text -> text.matches(".* 125(\\+\\S+)? 345.*"))
                .anyMatch(text -> text.matches(".* 12345\\+halves:12\\S* 125.*"))
                .anyMatch(text -> text.contains("damage:5:"))
                .anyMatch(text -> text.contains("reconfig:5"))
                .anyMatch(text -> text.contains("reconfig:leader"));
    }

    @ParameterizedTest
    @CsvSource({
        "123+reconfig:1, data voters that are a quorum",
        "123+reconfig:leader, data voters that are a quorum",
        "123+slow-reader:3, has no clients",
        "13+hung-reader:follower, has no clients"
    })
    void refusesWhatAWitnessRulesOut(String text, String reason) {
        ScheduleParser parser = new ScheduleParser(new Layout(3, 1), Crash.DEFAULT);
        assertThatThrownBy(() -> parser.parse(text)).hasMessageContaining(reason);
    }

    private static List<Schedule> draw(Layout layout) {
        return new ScheduleGenerator(layout, EnumSet.allOf(FaultKind.class), OptionalInt.empty(), OptionalInt.empty())
                .campaign(1, 300);
    }
}
