package dev.orca.simulator.story;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plays stories. Any number of threads may each play one. */
public interface Stage {
    /** @param trace takes a line for all that happens */
    Outcome play(Story story, Bug bug, @Nullable Consumer<String> trace);

    default Outcome play(Story story, Bug bug) {
        return play(story, bug, null);
    }
}
