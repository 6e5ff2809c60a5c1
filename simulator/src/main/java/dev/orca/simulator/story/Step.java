package dev.orca.simulator.story;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a story, such as {@code at 412.300 after sync kill cued for 80}.
 *
 * @param who servers as in {@code 1,3}; "leader", "cued" or "all"; or a client's letter
 */
public record Step(long atMicros, Cue cue, Action action, String who, String what) {
    public static final long FOREVER = Long.MAX_VALUE / 4;

    private static final Pattern LINE =
            Pattern.compile("at (\\d{1,6}(?:\\.\\d{1,3})?)(?: after (\\S+))? (\\S+) (\\S+) ?(.*)");

    static Step parse(String line) {
        Matcher parts = LINE.matcher(line);
        if (!parts.matches()) {
            throw new IllegalArgumentException("a step is 'at MS [after CUE] ACTION WHO [ARGUMENT]'");
        }
        Action action = Names.parse(Action.class, parts.group(3));
        String subjects = action.isFault() ? "leader|cued|all|[1-9](,[1-9])*" : "all|[a-i]";
        String joint = action.argument().joint();
        String form = joint + "(" + action.argument().form() + ")";
        if (!parts.group(4).matches(subjects) || !parts.group(5).matches(form)) {
            throw new IllegalArgumentException(Names.of(action) + " takes (" + subjects + ") " + form);
        }
        return new Step(
                Math.round(Double.parseDouble(parts.group(1)) * 1000),
                parts.group(2) == null ? Cue.NOW : Names.parse(Cue.class, parts.group(2)),
                action,
                parts.group(4),
                parts.group(5).substring(joint.length()));
    }

    public boolean lastsForever() {
        return what.equals("ever");
    }

    /** The argument as a time. */
    public long nanos() {
        return lastsForever() ? FOREVER : Long.parseLong(what) * Dice.MS;
    }

    @Override
    public String toString() {
        String after = cue == Cue.NOW ? "" : " after " + Names.of(cue);
        return String.format(Locale.ROOT, "at %.3f%s %s", atMicros / 1000.0, after, deed());
    }

    /** The line without its time. */
    public String deed() {
        return (Names.of(action) + " " + who + " " + action.argument().joint() + what).strip();
    }
}
