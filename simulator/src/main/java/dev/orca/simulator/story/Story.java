package dev.orca.simulator.story;

import java.util.ArrayList;
import java.util.List;

/**
 * A whole schedule, which prints as text and can be read back.
 *
 * @param seed decides every delay, and all else that the steps leave open
 */
public record Story(long seed, Setup setup, List<Step> steps) {
    /** Takes what {@link #toString} prints. Blank lines are skipped, and so is the rest of a line after a {@code #}. */
    public static Story parse(String text) {
        long seed = 1;
        Setup setup = Setup.PLAIN;
        List<Step> steps = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replaceAll("#.*", "").strip().replaceAll("\\s+", " ");
            try {
                if (line.startsWith("at ")) {
                    steps.add(Step.parse(line));
                } else if (line.startsWith("seed ")) {
                    seed = Long.parseLong(line.substring("seed ".length()));
                } else if (!line.isEmpty()) {
                    setup = withKnob(setup, line);
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        if (setup.number(Knob.VOTERS) > setup.number(Knob.SERVERS)) {
            throw new IllegalArgumentException("there are more voters than servers");
        }
        return new Story(seed, setup, steps);
    }

    private static Setup withKnob(Setup setup, String line) {
        String[] words = line.split(" ", 2);
        Knob knob = Names.parse(Knob.class, words[0]);
        if (words.length < 2 || !words[1].matches(knob.form())) {
            throw new IllegalArgumentException(words[0] + " takes " + knob.form());
        }
        return setup.with(knob, words[1]);
    }

    public Story withSeed(long other) {
        return new Story(other, setup, steps);
    }

    public boolean has(Action action) {
        return steps.stream().anyMatch(step -> step.action() == action);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("seed " + seed + "\n");
        setup.changed().forEach((knob, value) -> text.append(Names.of(knob) + " " + value + "\n"));
        steps.forEach(step -> text.append(step).append('\n'));
        return text.toString();
    }
}
