package dev.orca.faults.report;

import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Draws one sequence as SVG: steps, mode, each server's role and faults, then throughput and latency. */
final class Timeline {
    private static final int WIDTH = 1100;
    private static final int LEFT = 110;
    private static final int PLOT_WIDTH = WIDTH - LEFT - 20;
    private static final int LANE = 30;
    private static final int CHART = 80;
    private static final int BUCKETS = 120;
    private static final double LETTER_WIDTH = 6.7;

    private final History history;
    private final long lengthMicros;
    private final Markup svg = new Markup();

    private Timeline(History history) {
        this.history = history;
        this.lengthMicros = Math.max(history.lengthMicros(), 1000);
    }

    static Markup draw(History history, List<Operation> evidence) {
        return new Timeline(history).draw(evidence);
    }

    private Markup draw(List<Operation> evidence) {
        int servers = history.header().servers();
        int throughputTop = laneTop(servers + 1) + 14;
        int latencyTop = throughputTop + CHART + 20;
        int bottom = latencyTop + CHART;
        svg.add("<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"Timeline\">", WIDTH, bottom + 24);
        steps(bottom);
        modes();
        for (int server = 1; server <= servers; server++) {
            lane(server);
        }
        List<List<Operation>> buckets = buckets();
        throughput(buckets, throughputTop);
        latency(buckets, latencyTop);
        axis(bottom);
        for (Operation operation : evidence) {
            svg.add(
                    "<circle class=\"evidence\" cx=\"{}\" cy=\"{}\" r=\"5\"><title>{}</title></circle>",
                    x(operation.endMicros()),
                    laneTop(operation.server()) + 7,
                    operation.describe());
        }
        return svg.add("</svg>");
    }

    private void steps(int bottom) {
        label("step", 14);
        List<Event> steps = history.events().stream()
                .filter(event -> event.type() == Event.Type.STEP || event.type() == Event.Type.HEALED)
                .toList();
        for (int index = 0; index < steps.size(); index++) {
            Event step = steps.get(index);
            double x = x(step.atMicros());
            svg.add("<path class=\"rule\" d=\"M{} 0V{}\"/>", x, bottom);
            bar(
                    "step",
                    step.atMicros(),
                    endOf(steps, index),
                    3,
                    14,
                    step.type() == Event.Type.STEP ? step.text() : "healed");
        }
    }

    private void modes() {
        label("mode", laneTop(0) + 11);
        List<Event> modes = history.events().stream()
                .filter(event -> event.type() == Event.Type.MODE || event.type() == Event.Type.WAIT)
                .toList();
        for (int index = 0; index < modes.size(); index++) {
            Event mode = modes.get(index);
            String style = mode.type() == Event.Type.WAIT || mode.text().endsWith("slow") ? "mode slow" : "mode";
            if (!mode.text().isEmpty()) {
                bar(style, mode.atMicros(), endOf(modes, index), laneTop(0), 14, mode.text());
            }
        }
    }

    private void lane(int server) {
        int top = laneTop(server);
        label((history.header().layout().isWitness(server) ? "witness " : "server ") + server, top + 11);
        List<Event> own = history.events().stream()
                .filter(event -> event.server() == server)
                .toList();
        List<Event> states = states(own);
        for (int index = 0; index < states.size(); index++) {
            Event state = states.get(index);
            String words = state.type() == Event.Type.ROLE
                    ? state.text()
                    : state.type().name().toLowerCase(Locale.ROOT).replace('_', ' ');
            bar(style(state), state.atMicros(), endOf(states, index), top, 14, words);
        }
        List<Event> open = new ArrayList<>();
        for (Event event : own) {
            if (event.type() == Event.Type.FAULT_BEGIN) {
                open.add(event);
            } else if (event.type() == Event.Type.DAMAGE || event.type() == Event.Type.BORROW) {
                bar(
                        "fault",
                        event.atMicros(),
                        Math.min(lengthMicros, event.atMicros() + lengthMicros / 8),
                        top + 14,
                        13,
                        event.text());
            } else if (event.type() == Event.Type.FAULT_END && !open.isEmpty()) {
                String words = String.join(" + ", open.stream().map(Event::text).toList());
                bar("fault", open.get(0).atMicros(), event.atMicros(), top + 14, 13, words);
                open.clear();
            }
        }
    }

    /** A poll that a crash cut short ends after it, and does not mean that the server is back. */
    private static List<Event> states(List<Event> own) {
        List<Event> states = new ArrayList<>();
        boolean down = false;
        for (Event event : own) {
            if (!style(event).isEmpty() && !(down && event.type() == Event.Type.ROLE)) {
                states.add(event);
                down = style(event).equals("down");
            }
        }
        return states;
    }

    private static String style(Event event) {
        return switch (event.type()) {
            case ROLE ->
                switch (event.text()) {
                    case "leader" -> "leader";
                    case "follower", "witness" -> "follower";
                    default -> "looking";
                };
            case START -> "looking";
            case STOP, KILL, POWER_CUT, EXIT -> "down";
            default -> "";
        };
    }

    private List<List<Operation>> buckets() {
        List<List<Operation>> buckets = new ArrayList<>();
        for (int index = 0; index < BUCKETS; index++) {
            buckets.add(new ArrayList<>());
        }
        for (Operation operation : history.operations(op -> op.kind() != Operation.Kind.NOTIFY)) {
            buckets.get((int) Math.min(BUCKETS - 1, (double) operation.endMicros() * BUCKETS / lengthMicros))
                    .add(operation);
        }
        return buckets;
    }

    private void throughput(List<List<Operation>> buckets, int top) {
        int most = Math.max(1, buckets.stream().mapToInt(List::size).max().orElse(1));
        label(Math.round(most * 1e6 * BUCKETS / lengthMicros) + " ops/s", top + 8);
        label("0", top + CHART);
        Markup answered = new Markup();
        Markup all = new Markup();
        for (int index = 0; index < BUCKETS; index++) {
            List<Operation> bucket = buckets.get(index);
            long count = bucket.stream().filter(Timeline::answered).count();
            all.add("M{} {}v-{}", middle(index), top + CHART, (double) CHART * bucket.size() / most);
            answered.add("M{} {}v-{}", middle(index), top + CHART, (double) CHART * count / most);
        }
        svg.add("<path class=\"unanswered\" d=\"{}\"/><path class=\"answered\" d=\"{}\"/>", all, answered);
    }

    /** From 0.1 ms to 10 s, on a logarithmic scale. */
    private void latency(List<List<Operation>> buckets, int top) {
        label("latency 10 s", top + 4);
        label("100 ms", latencyY(100_000, top) + 4);
        label("1 ms", latencyY(1000, top) + 4);
        for (long micros : List.of(1000L, 100_000L, 10_000_000L)) {
            svg.add("<path class=\"rule\" d=\"M{} {}h{}\"/>", LEFT, latencyY(micros, top), PLOT_WIDTH);
        }
        Markup medians = new Markup();
        Markup maxima = new Markup();
        for (int index = 0; index < BUCKETS; index++) {
            long[] micros = buckets.get(index).stream()
                    .filter(Timeline::answered)
                    .mapToLong(op -> op.endMicros() - op.startMicros())
                    .sorted()
                    .toArray();
            if (micros.length > 0) {
                medians.add("M{} {}h0", middle(index), latencyY(micros[micros.length / 2], top));
                maxima.add("M{} {}h0", middle(index), latencyY(micros[micros.length - 1], top));
            }
        }
        svg.add("<path class=\"slowest\" d=\"{}\"/><path class=\"median\" d=\"{}\"/>", maxima, medians);
    }

    private void axis(int bottom) {
        long everySeconds = Math.max(1, lengthMicros / 10_000_000);
        for (long second = 0; second <= lengthMicros / 1_000_000; second += everySeconds) {
            svg.add("<text class=\"tick\" x=\"{}\" y=\"{}\">{} s</text>", x(second * 1_000_000), bottom + 18, second);
        }
    }

    /** The words are cut to fit; the tooltip has them whole. */
    private void bar(String style, long fromMicros, long toMicros, int top, int height, String words) {
        double width = Math.max(1, x(toMicros) - x(fromMicros));
        int room = (int) ((width - 4) / LETTER_WIDTH);
        String shown = words.length() <= room ? words : room < 4 ? "" : words.substring(0, room - 1) + "…";
        svg.add("<g class=\"{}\"><title>{}, at {} s</title>", style, words, Markup.seconds(fromMicros));
        svg.add("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>", x(fromMicros), top, width, height);
        svg.add("<text x=\"{}\" y=\"{}\">{}</text></g>", x(fromMicros) + 3, top + height - 3, shown);
    }

    private void label(String words, double y) {
        svg.add("<text class=\"label\" x=\"{}\" y=\"{}\">{}</text>", LEFT - 8, y, words);
    }

    private long endOf(List<Event> events, int index) {
        return index + 1 < events.size() ? events.get(index + 1).atMicros() : lengthMicros;
    }

    private static boolean answered(Operation operation) {
        return operation.ok() || operation.outcome() == Operation.Outcome.REJECTED;
    }

    private static double latencyY(long micros, int top) {
        double decades = Math.log10(Math.max(100, Math.min(10_000_000, micros)) / 100.0);
        return top + CHART - CHART * decades / 5;
    }

    private static int laneTop(int server) {
        return server == 0 ? 22 : 14 + server * LANE;
    }

    private static double middle(int bucket) {
        return LEFT + (bucket + 0.5) * PLOT_WIDTH / BUCKETS;
    }

    private double x(long micros) {
        return LEFT + (double) micros * PLOT_WIDTH / lengthMicros;
    }
}
