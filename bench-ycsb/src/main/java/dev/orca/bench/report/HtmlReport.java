package dev.orca.bench.report;

import dev.orca.bench.result.Comparison;
import dev.orca.bench.result.Report;
import java.util.List;

/** One page with every chart and table. It has no script and loads nothing. */
public final class HtmlReport {
    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <style>
            body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; background: #f6f8fa; margin: 0; }
            main { max-width: 900px; margin: auto; padding: 16px 16px 48px; }
            h2 { margin: 40px 0 4px; font-size: 19px; }
            p, dl { color: #59636e; margin: 4px 0; overflow-wrap: anywhere; }
            dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 16px; }
            dt { font-weight: 600; }
            dd { margin: 0; }
            .failed { color: #b42318; font-weight: 600; }
            .card { background: #fff; border: 1px solid #d8dee4; border-radius: 8px; margin: 16px 0; overflow-x: auto; }
            svg { display: block; width: 100%; min-width: 560px; height: auto; }
            table { border-collapse: collapse; width: 100%; font-size: 13px; font-variant-numeric: tabular-nums; }
            caption { text-align: left; font-size: 16px; padding: 12px; }
            th, td { padding: 4px 12px; text-align: right; white-space: nowrap; border-top: 1px solid #e4e7eb; }
            .label { text-align: left; }
            </style>
            """;

    private static final String TERMS = """
            <dl>
            <dt>weak<dd>Apache ZooKeeper with forceSync=no. A power cut loses acknowledged writes.
            <dt>stock<dd>Apache ZooKeeper with forceSync=yes. A read may be older than an earlier one.
            <dt>strong<dd>The same with every client on the leader, so that reads never go back in time.
            <dt>JIT<dd>The share of CPU time that went to compiling. It is small once a system is warm.
            <dt>held<dd>The share of reads that Orca made wait, for a flush or for a write in progress.
            </dl>
            """;

    private HtmlReport() {}

    public static String render(Report report) {
        StringBuilder page = begin("orca bench").append(TERMS);
        for (Comparison comparison : report.comparisons()) {
            element(page, "h2", "", Captions.setup(comparison.setup()));
            element(page, "p", "", Captions.environment(comparison));
            Captions.notes(comparison)
                    .forEach(note -> element(page, "p", note.startsWith(Captions.FAILED) ? "failed" : "", note));
            Charts.all(comparison).forEach(svg -> card(page, svg));
            Tables.of(comparison).forEach(table -> table(page, table));
        }
        return end(page);
    }

    static StringBuilder begin(String title) {
        StringBuilder page = new StringBuilder(HEAD);
        element(page, "title", "", title);
        element(page.append("\n<main>\n"), "h1", "", title);
        return page;
    }

    static void card(StringBuilder page, String svg) {
        page.append("<div class=\"card\">").append(svg).append("</div>\n");
    }

    static String end(StringBuilder page) {
        return page.append("</main>\n</html>\n").toString();
    }

    static void table(StringBuilder page, Table table) {
        page.append("<div class=\"card\"><table>");
        element(page, "caption", "", table.title());
        row(page, "th", table.labelColumns(), table.header());
        table.rows().forEach(cells -> row(page, "td", table.labelColumns(), cells));
        page.append("</table></div>\n");
    }

    private static void row(StringBuilder page, String tag, int labelColumns, List<String> cells) {
        page.append("<tr>");
        for (int column = 0; column < cells.size(); column++) {
            element(page, tag, column < labelColumns ? "label" : "", cells.get(column));
        }
        page.append("</tr>\n");
    }

    static void element(StringBuilder page, String tag, String style, String text) {
        String attributes = style.isEmpty() ? "" : " class=\"" + style + "\"";
        page.append("<" + tag + attributes + ">" + Markup.escape(text) + "</" + tag + ">");
    }
}
