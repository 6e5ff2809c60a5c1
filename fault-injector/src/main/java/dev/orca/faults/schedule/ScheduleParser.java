package dev.orca.faults.schedule;

import dev.orca.ensemble.Damage;
import dev.orca.faults.BadInputException;
import dev.orca.faults.Names;
import dev.orca.faults.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads schedules such as {@code 12345 345+kill 345+pause:leader+hold:2000 0}. */
public final class ScheduleParser {
    private static final Pattern STEP_SEPARATOR = Pattern.compile("[\\h\\v,]+");
    private static final int MAX_STEPS = 1000;
    private static final long MAX_FILE_BYTES = 1 << 20;

    private final Layout layout;
    private final int servers;
    private final Crash defaultCrash;

    /** A step that names no crash gets the default one. */
    public ScheduleParser(Layout layout, Crash defaultCrash) {
        this.layout = layout;
        this.servers = layout.voters();
        this.defaultCrash = defaultCrash;
    }

    /** One schedule a line; {@code #} starts a comment. */
    public List<Schedule> parseFile(Path file) {
        List<Schedule> schedules = new ArrayList<>();
        List<String> lines = TextFile.lines(file, MAX_FILE_BYTES);
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index).replaceFirst("#.*", "");
            try {
                if (!words(line).isEmpty()) {
                    schedules.add(parse(line));
                }
            } catch (BadInputException e) {
                throw BadInputException.at(file, index + 1, String.valueOf(e.getMessage()));
            }
        }
        if (schedules.isEmpty()) {
            throw BadInputException.at(file, 1, "the file holds no schedule");
        }
        return schedules;
    }

    public Schedule parse(String text) {
        List<String> words = words(text);
        if (words.isEmpty() || words.size() > MAX_STEPS) {
            throw new BadInputException("a schedule has 1 to " + MAX_STEPS + " steps, such as '12345 345 1245'");
        }
        List<Step> steps = new ArrayList<>();
        for (String word : words) {
            try {
                steps.add(step(word.toLowerCase(Locale.ROOT)));
            } catch (BadInputException e) {
                throw new BadInputException("step " + (steps.size() + 1) + " '" + word + "': " + e.getMessage());
            }
        }
        return new Schedule(servers, steps);
    }

    private static List<String> words(String text) {
        return STEP_SEPARATOR
                .splitAsStream(text)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private Step step(String word) {
        List<String> parts = List.of(word.split("\\+", -1));
        List<Integer> live = parts.get(0).equals("0") ? List.of() : serverList(parts.get(0));
        Crash crash = defaultCrash;
        List<Fault> faults = new ArrayList<>();
        int holdMillis = -1;
        for (String part : parts.subList(1, parts.size())) {
            List<String> fields = List.of(part.split(":", -1));
            if (fields.get(0).equals("hold")) {
                holdMillis = lastNumber(fields, 1, Step.DEFAULT_HOLD_MILLIS, 0, Step.MAX_HOLD_MILLIS);
                continue;
            }
            FaultKind kind = Names.parse(FaultKind.class, "fault", fields.get(0));
            if (kind.isCrash()) {
                crash = new Crash(kind, lastNumber(fields, 1, defaultCrash.gapMillis(), 0, Crash.MAX_GAP_MILLIS));
            } else {
                faults.add(fault(kind, fields, live));
            }
        }
        if (faults.size() > 1 && faults.stream().anyMatch(fault -> fault.kind().isProcedure())) {
            throw new BadInputException(
                    "reconfig, rolling-restart and the readers share their step with no other fault");
        }
        return new Step(live, crash, faults, holdMillis < 0 ? Step.defaultHoldMillis(faults) : holdMillis);
    }

    private Fault fault(FaultKind kind, List<String> fields, List<Integer> live) {
        String name = Names.of(kind);
        if (fields.size() < 2 && kind != FaultKind.ROLLING_RESTART) {
            throw new BadInputException(name + " needs its victims, as in " + name + ":2 or " + name + ":leader");
        }
        if (fields.size() > 2 && !kind.hasAmount() && kind != FaultKind.DAMAGE) {
            throw new BadInputException(name + " takes no amount");
        }
        Victims victims = fields.size() < 2 ? Victims.Role.ALL : victims(fields.get(1));
        List<Integer> struck = victims.among(live, live.isEmpty() ? 0 : live.get(0));
        if (struck.isEmpty() || !live.containsAll(struck)) {
            throw new BadInputException(name + " must strike servers that are live in this step");
        }
        if (kind == FaultKind.RECONFIG && (live.size() < servers || servers - struck.size() < 2)) {
            throw new BadInputException("reconfig needs every server live, and must leave two voters");
        }
        if (kind == FaultKind.RECONFIG && !layout.canDoWithout(struck)) {
            throw new BadInputException("reconfig must leave data voters that are a quorum");
        }
        if (kind.isReader()
                && victims != Victims.Role.ALL
                && !layout.witnessesAmong(struck).isEmpty()) {
            throw new BadInputException(name + " cannot strike a witness, which has no clients");
        }
        if (kind == FaultKind.DAMAGE) {
            String how = String.join(":", fields.subList(2, fields.size()));
            return Fault.damage(victims, Names.parse(Damage.Kind.class, "damage", how));
        }
        return new Fault(kind, victims, lastNumber(fields, 2, kind.defaultAmount, kind.minAmount, kind.maxAmount));
    }

    private Victims victims(String text) {
        return !text.isEmpty() && Character.isDigit(text.charAt(0))
                ? new Victims.Numbered(serverList(text))
                : Names.parse(Victims.Role.class, "victim", text);
    }

    private List<Integer> serverList(String digits) {
        if (!digits.matches("[0-9]+")) {
            throw new BadInputException("expected server numbers, such as 125, or 0 for none");
        }
        TreeSet<Integer> listed = new TreeSet<>();
        for (int index = 0; index < digits.length(); index++) {
            int server = digits.charAt(index) - '0';
            if (server < 1 || server > servers) {
                throw new BadInputException("there is no server " + server + " among " + servers);
            }
            if (!listed.add(server)) {
                throw new BadInputException("server " + server + " is named twice");
            }
        }
        return List.copyOf(listed);
    }

    private static int lastNumber(List<String> fields, int index, int fallback, int min, int max) {
        if (fields.size() <= index) {
            return fallback;
        }
        String text = String.join(":", fields.subList(index, fields.size()));
        int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
        if (number < min || number > max) {
            throw new BadInputException(
                    fields.get(0) + " takes a whole number from " + min + " to " + max + ", not '" + text + "'");
        }
        return number;
    }
}
