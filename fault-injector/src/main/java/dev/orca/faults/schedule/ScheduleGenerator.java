package dev.orca.faults.schedule;

import dev.orca.ensemble.Damage;
import dev.orca.faults.BadInputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Draws schedules. {@link Random}'s algorithm is fixed by its specification, so a seed means the same on every JVM.
 *
 * @param gapMillis the gap between crashes, or empty to vary it
 * @param holdMillis how long each step's faults last, or empty to vary it
 */
public record ScheduleGenerator(Layout layout, Set<FaultKind> kinds, OptionalInt gapMillis, OptionalInt holdMillis) {
    private static final List<Integer> GAPS_MILLIS = List.of(0, 10, 50, 50);
    /** Within a lease; past the removal time; past the time in which ZooKeeper drops a follower or a leader. */
    private static final List<Integer> HOLDS_MILLIS = List.of(300, Step.DEFAULT_HOLD_MILLIS, 2500);

    private static final List<Integer> DELAYS_MILLIS = List.of(20, 100, 300);
    /** Any two stay within the margin between the default lease and removal times. */
    private static final List<Integer> CLOCK_PERCENTS = List.of(90, 110);

    private static final int MIN_STEPS = 3;
    private static final int MAX_STEPS = 6;
    private static final int STEPS_PER_SITE_LOSS = 5;

    public ScheduleGenerator {
        if (holdMillis.orElse(0) < 0 || holdMillis.orElse(0) > Step.MAX_HOLD_MILLIS) {
            throw new BadInputException(
                    "the hold must be 0 to " + Step.MAX_HOLD_MILLIS + " ms, not " + holdMillis.getAsInt());
        }
    }

    public ScheduleGenerator(int servers, Set<FaultKind> kinds, OptionalInt gapMillis) {
        this(new Layout(servers, 0), kinds, gapMillis, OptionalInt.empty());
    }

    /** A longer campaign with the same seed begins with the same schedules. */
    public List<Schedule> campaign(long seed, int sequences) {
        return IntStream.rangeClosed(1, sequences)
                .mapToObj(sequence -> generate(seed, sequence))
                .toList();
    }

    private Schedule generate(long seed, int sequence) {
        Random random = new Random(mix(mix(seed) + sequence));
        Schedule schedule = draw(random);
        // Damage is drawn only on request, and whoever asks for it counts sequences as cases of damage.
        while (kinds.contains(FaultKind.DAMAGE) && !schedule.kinds().contains(FaultKind.DAMAGE)) {
            schedule = draw(random);
        }
        return schedule;
    }

    private Schedule draw(Random random) {
        List<FaultKind> crashes =
                kinds.stream().filter(FaultKind::isCrash).sorted().toList();
        List<Step> steps = new ArrayList<>(List.of(Step.of(Schedule.everyone(layout.voters()))));
        int length = MIN_STEPS + random.nextInt(MAX_STEPS - MIN_STEPS + 1);
        while (steps.size() <= length) {
            if (layout.witnesses() > 0 && random.nextInt(STEPS_PER_SITE_LOSS) == 0) {
                loseSites(steps, crashes, random);
                continue;
            }
            List<Integer> before = steps.get(steps.size() - 1).live();
            boolean moves = !crashes.isEmpty() && (possibleFaults(before, steps).isEmpty() || random.nextInt(5) < 2);
            List<Integer> live = moves ? otherSubset(before, random) : before;
            steps.add(step(live, moves, steps, crashes, random));
        }
        return new Schedule(layout.voters(), steps);
    }

    private Step step(List<Integer> live, boolean moves, List<Step> earlier, List<FaultKind> crashes, Random random) {
        Crash crash = live.containsAll(earlier.get(earlier.size() - 1).live())
                ? Crash.DEFAULT
                : new Crash(pick(crashes, random), gapMillis.orElse(pick(GAPS_MILLIS, random)));
        List<Fault> faults = moves && random.nextBoolean() ? List.of() : faults(live, earlier, random);
        int hold = Step.defaultHoldMillis(faults) == 0 ? 0 : holdMillis.orElse(pick(HOLDS_MILLIS, random));
        return new Step(live, crash, faults, hold);
    }

    /**
     * One site crashes or is cut off. Mostly the other crashes next, as the first returns: only a witness then has the
     * newest records, and must lend them.
     */
    private void loseSites(List<Step> steps, List<FaultKind> crashes, Random random) {
        boolean first = random.nextBoolean();
        if (kinds.contains(FaultKind.HALVES) && (crashes.isEmpty() || random.nextInt(3) == 0)) {
            Fault cut = new Fault(FaultKind.HALVES, new Victims.Numbered(layout.site(first)), 0);
            int hold = holdMillis.orElse(pick(HOLDS_MILLIS, random));
            steps.add(new Step(Schedule.everyone(layout.voters()), Crash.DEFAULT, List.of(cut), hold));
        } else if (!crashes.isEmpty()) {
            steps.add(step(layout.without(layout.site(first)), true, steps, crashes, random));
        }
        if (!crashes.isEmpty() && random.nextInt(3) > 0) {
            steps.add(step(layout.without(layout.site(!first)), true, steps, crashes, random));
        }
    }

    private List<Integer> otherSubset(List<Integer> before, Random random) {
        List<Integer> live = before;
        while (live.equals(before)) {
            live = subset(Schedule.everyone(layout.voters()), random.nextInt(layout.voters() + 1), random);
        }
        return live;
    }

    /**
     * Without a majority nothing is served, and a fault would test nothing. Damage stays rare enough for
     * every record to keep a good copy. Where no server is ever left down, each damage is healed before the next.
     */
    private List<FaultKind> possibleFaults(List<Integer> live, List<Step> earlier) {
        long damages = earlier.stream()
                .flatMap(step -> step.faults().stream())
                .filter(fault -> fault.kind() == FaultKind.DAMAGE)
                .count();
        boolean mayDamage =
                damages < (layout.voters() - 1) / 2 || kinds.stream().noneMatch(FaultKind::isCrash);
        return kinds.stream()
                .filter(kind -> !kind.isCrash() && live.size() > layout.voters() / 2)
                .filter(kind -> kind != FaultKind.DAMAGE || mayDamage)
                .filter(kind -> kind != FaultKind.RECONFIG || live.size() == layout.voters())
                .sorted()
                .toList();
    }

    private List<Fault> faults(List<Integer> live, List<Step> earlier, Random random) {
        List<FaultKind> possible = possibleFaults(live, earlier);
        if (possible.isEmpty()) {
            return List.of();
        }
        Fault first = fault(pick(possible, random), live, random);
        Fault second = fault(pick(possible, random), live, random);
        boolean both = random.nextInt(3) == 0
                && first.kind() != second.kind()
                && !first.kind().isProcedure()
                && !second.kind().isProcedure();
        return both ? List.of(first, second) : List.of(first);
    }

    private Victims victim(FaultKind kind, List<Integer> live, Random random) {
        List<Integer> able = kind.isReader() ? layout.withoutWitnesses(live) : live;
        List<Integer> witnesses = layout.witnessesAmong(able);
        boolean onlyWitness = kind == FaultKind.RECONFIG && !layout.canDoWithout(List.of(1));
        // Neither role is likely to mean a witness, so it gets a share of its own.
        if (!witnesses.isEmpty() && (onlyWitness || random.nextInt(5) == 0)) {
            return new Victims.Numbered(subset(witnesses, 1, random));
        }
        Victims any = new Victims.Numbered(subset(able, 1, random));
        return able.size() == 1 ? any : pick(List.of(Victims.Role.LEADER, Victims.Role.FOLLOWER, any), random);
    }

    private Fault fault(FaultKind kind, List<Integer> live, Random random) {
        Victims one = victim(kind, live, random);
        return switch (kind) {
            case HALVES -> new Fault(kind, new Victims.Numbered(subset(live, live.size() / 2, random)), 0);
            case DELAY, SLOW_DISK -> new Fault(kind, one, pick(DELAYS_MILLIS, random));
            case CLOCK -> new Fault(kind, one, pick(CLOCK_PERCENTS, random));
            case DAMAGE -> {
                Damage.Kind how = pick(List.of(Damage.Kind.values()), random);
                boolean everywhere = how == Damage.Kind.FLIP_LOG_BYTE && random.nextBoolean();
                yield Fault.damage(everywhere ? Victims.Role.ALL : one, how);
            }
            case ROLLING_RESTART -> new Fault(kind, Victims.Role.ALL, 0);
            default -> new Fault(kind, one, kind.defaultAmount);
        };
    }

    private static List<Integer> subset(List<Integer> from, int size, Random random) {
        List<Integer> shuffled = new ArrayList<>(from);
        Collections.shuffle(shuffled, random);
        return shuffled.stream().limit(size).sorted().toList();
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Neighbouring seeds give {@link Random} similar first draws, unless they are spread out first. */
    private static long mix(long seed) {
        long spread = (seed + 1) * 0x9e3779b97f4a7c15L;
        return spread ^ (spread >>> 29);
    }
}
