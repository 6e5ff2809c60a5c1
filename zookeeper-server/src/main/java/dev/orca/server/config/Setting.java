package dev.orca.server.config;

import java.util.regex.Pattern;

/**
 * One key and its value.
 *
 * @param origin where it was set, such as {@code zoo.cfg:7}
 */
record Setting(String origin, String key, String value) {
    private static final int MAX_QUOTED_CHARS = 120;
    private static final Pattern OUTER_BLANKS = Pattern.compile("^[\\s\\h\\p{Cf}]+|[\\s\\h\\p{Cf}]+$");
    private static final Pattern QUOTED = Pattern.compile("^[\"'\u201c\u2018](.*)[\"'\u201d\u2019]$");
    private static final Pattern COMMENT =
            Pattern.compile("(^|\\h)#.*|(?<=^\\w{1,20})(#|\\h*(;|//)).*", Pattern.DOTALL);

    Setting withValue(String other) {
        return new Setting(origin, key, other);
    }

    /** The value without a trailing comment, quotes, or the invisible characters that pasting leaves. */
    String bareValue() {
        String uncommented = COMMENT.matcher(trim(ConfigText.asUtf8(value))).replaceFirst("");
        return QUOTED.matcher(trim(uncommented)).replaceFirst("$1");
    }

    static String trim(String text) {
        return OUTER_BLANKS.matcher(text).replaceAll("");
    }

    ConfigMistake expected(String what) {
        String found = value.isEmpty() ? "nothing" : "\"" + shorten(ConfigText.asUtf8(value)) + "\"";
        return mistake("expected " + what + ", found " + found);
    }

    ConfigMistake mistake(String problem) {
        return new ConfigMistake(remark(problem));
    }

    String remark(String text) {
        return ConfigMistake.printable(origin + ": " + shorten(ConfigText.asUtf8(key)) + ": " + text);
    }

    private static String shorten(String text) {
        return text.length() <= MAX_QUOTED_CHARS ? text : text.substring(0, MAX_QUOTED_CHARS) + "...";
    }
}
