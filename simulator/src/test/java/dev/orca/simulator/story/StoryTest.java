package dev.orca.simulator.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoryTest {
    @Test
    void whatIsPrintedReadsBackTheSame() {
        for (long seed = 1; seed <= 2000; seed++) {
            Story story = Author.write(seed);

            assertThat(Story.parse(story.toString())).isEqualTo(story);
        }
    }

    @Test
    void commentsSpacesAndLineEndsChangeNothing() {
        assertThat(Story.parse("# why\r\n\r\n  mode  cad \r\n\tat 5 kill 1,2 for 80 # both\r\n"))
                .isEqualTo(Story.parse("seed 1\nmode cad\nat 5.000 kill 1,2 for 80"));
    }

    @ParameterizedTest
    @CsvSource({
        "mode fast, line 2: mode takes",
        "colour blue, line 2: 'colour' is none of servers",
        "at noon kill 1 for 5, line 2: a step is",
        "at 5 kill 1, line 2: kill takes",
        "at 5 set 1 /a, line 2: set takes",
        "at 5 after lunch kill 1 for 5, line 2: 'lunch' is none of",
        "voters 5, there are more voters than servers"
    })
    void aMistakeIsNamed(String line, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Story.parse("seed 1\n" + line))
                .withMessageStartingWith(message);
    }
}
