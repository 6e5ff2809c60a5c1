package dev.orca.server.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LabelsTest {
    @Test
    void namesPastTheLimitShareOneLabelAndEarlierOnesKeepTheirs() {
        Labels labels = new Labels(2, "rest");

        assertThat(Stream.of("a", "a", "b", "c", "a", "d", "b").map(labels::label))
                .containsExactly("a", "a", "b", "rest", "a", "rest", "b");
    }
}
