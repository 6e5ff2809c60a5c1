package dev.orca.faults.report;

import dev.orca.faults.Names;
import dev.orca.faults.check.Check;
import dev.orca.faults.check.SequenceResult;
import dev.orca.faults.check.Tally;
import dev.orca.faults.check.Verdict;
import dev.orca.faults.check.Violation;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Operation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** One HTML page for a campaign, with no script and nothing to fetch. It keeps no history in memory. */
public final class Report {
    public static final String NAME = "report.html";

    /** A timeline takes about 20 KB. Further sequences get their findings only. */
    private static final int MAX_TIMELINES_PER_VERDICT = 50;

    private static final Comparator<SequenceResult> WORST_FIRST =
            Comparator.comparing(SequenceResult::verdict).reversed().thenComparingInt(SequenceResult::number);

    private record Section(SequenceResult result, Markup heading, Markup body) {}

    private final String title;
    private final String command;
    private final List<Section> sections = new ArrayList<>();

    public Report(String title, String command) {
        this.title = title;
        this.command = command;
    }

    public void add(SequenceResult result, History history) {
        Markup heading = new Markup()
                .add("<b>Sequence {}</b> <span class=\"badge {}\">", result.number(), Names.of(result.verdict()))
                .add(
                        "{}</span> <code>{}</code>",
                        result.headline(),
                        history.header().schedule());
        List<Violation> violations = result.findings().values().stream()
                .flatMap(finding -> finding.examples().stream())
                .toList();
        Markup body = new Markup();
        long earlier = sections.stream()
                .filter(section -> section.result().verdict() == result.verdict())
                .count();
        if (earlier < MAX_TIMELINES_PER_VERDICT) {
            List<Operation> evidence = violations.stream()
                    .flatMap(violation -> violation.evidence().stream())
                    .distinct()
                    .toList();
            body.add("<div class=\"scroll\">{}</div>", Timeline.draw(history, evidence));
            legend(body);
        }
        body.add("<table>");
        result.findings()
                .forEach((check, finding) -> body.add("<tr><td>{}<td>", Names.of(check))
                        .add("{}<td>{}", badge(finding.verdict()), finding.note()));
        body.add("</table>");
        violations.forEach(violation -> violation(body, violation));
        body.add("<h3>Replay</h3><pre>{}</pre>", history.header().replay());
        sections.add(new Section(result, heading, body));
    }

    public Tally tally() {
        return new Tally(sections.stream().map(Section::result).toList());
    }

    /** Replaces the file in one step, so that an interrupted campaign leaves a whole report. */
    public void write(Path file) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".tmp");
        Files.writeString(draft, page().toString());
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private Markup page() throws IOException {
        Tally tally = tally();
        Markup page = new Markup()
                .add("<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">")
                .add("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")
                .add("<title>{}: {}</title>", Names.of(tally.verdict()), title)
                .add("<style>" + styleSheet() + "</style>")
                .add("<h1>{} {}</h1>", badge(tally.verdict()), title)
                .add("<p>{}. {}</p>", tally.summary(), meaning(tally.verdict()));
        if (!command.isEmpty()) {
            page.add("<pre>{}</pre>", command);
        }
        page.add("<div class=\"scroll\"><table class=\"counts\"><tr><th>check");
        for (Verdict verdict : Verdict.values()) {
            page.add("<th>{}", Names.of(verdict));
        }
        page.add("<th>examined");
        for (Check check : Check.values()) {
            if (!tally.findings(check).isEmpty()) {
                page.add("<tr><td>{}", Names.of(check));
                for (Verdict verdict : Verdict.values()) {
                    page.add("<td>{}", tally.sequences(check, verdict));
                }
                page.add("<td>{}", tally.examined(check));
            }
        }
        page.add("</table></div><h2>Sequences, worst first</h2>");
        List<Section> worstFirst = sections.stream()
                .sorted(Comparator.comparing(Section::result, WORST_FIRST))
                .toList();
        for (int index = 0; index < worstFirst.size(); index++) {
            Section section = worstFirst.get(index);
            page.add(index == 0 ? "<details open>" : "<details>")
                    .add("<summary>{}</summary>{}</details>\n", section.heading(), section.body());
        }
        return page.add("</html>\n");
    }

    private static void violation(Markup body, Violation violation) {
        body.add("<h3 class=\"broken\">{}</h3>", violation.summary());
        if (violation.evidence().isEmpty()) {
            return;
        }
        body.add("<div class=\"scroll\"><table><tr><th>from (s)<th>to (s)<th>session<th>server<th>operation");
        for (Operation operation : violation.evidence()) {
            body.add("<tr><td>{}<td>{}", Markup.seconds(operation.startMicros()), Markup.seconds(operation.endMicros()))
                    .add("<td>{}<td>{}", operation.session(), operation.server())
                    .add("<td><code>{}</code>", operation.describe());
        }
        body.add("</table></div>");
    }

    private static void legend(Markup body) {
        body.add(
                        "<p class=\"legend\"><i class=\"answered\"></i>answered <i class=\"unanswered\"></i>failed or unknown ")
                .add("<i class=\"median\"></i>median latency <i class=\"slowest\"></i>slowest ")
                .add("<i class=\"evidence\"></i>part of a violation</p>");
    }

    private static Markup badge(Verdict verdict) {
        return new Markup().add("<span class=\"badge {}\">{}</span>", Names.of(verdict), Names.of(verdict));
    }

    private static String meaning(Verdict verdict) {
        return switch (verdict) {
            case PASS -> "Every check held.";
            case WAITED ->
                "No check failed, but the ensemble waited for an operator after power cuts, as its mode allows.";
            case INCONCLUSIVE -> "Too little succeeded to judge some sequences. That is not a pass.";
            case VIOLATION -> "A check failed. The operations that show it are below.";
        };
    }

    private static String styleSheet() throws IOException {
        try (InputStream in = Objects.requireNonNull(Report.class.getResourceAsStream("report.css"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
