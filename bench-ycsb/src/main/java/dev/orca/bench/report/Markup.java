package dev.orca.bench.report;

/** Keeps text as text inside HTML and SVG. */
final class Markup {
    private Markup() {}

    static String escape(String text) {
        return text.replaceAll("\\p{Cc}", "?")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
