package dev.orca.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** What a field holds. A string is its text, and {@code true}, {@code false} and {@code null} are those words. */
record Scalar(String text, boolean isNumber) {
    /** As long as the parser allows. */
    private static final int MAX_NUMBER_CHARS = 1000;

    private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?([eE][+-]?\\d{1,8})?");

    /** The same for all ways to write one number. Any other text stays as it is. */
    static String canonical(String text) {
        boolean number = !text.isEmpty()
                && text.length() <= MAX_NUMBER_CHARS
                && text.charAt(0) <= '9'
                && NUMBER.matcher(text).matches();
        if (!number) {
            return text;
        }
        BigDecimal value = new BigDecimal(text);
        String digits = value.unscaledValue().toString();
        // stripTrailingZeros divides once for each zero.
        int end = digits.length();
        while (end > 0 && digits.charAt(end - 1) == '0') {
            end--;
        }
        return end == 0 ? "0" : digits.substring(0, end) + "e" + ((long) digits.length() - end - value.scale());
    }

    /** Where an index keeps it. Equal for all that one condition matches, and seldom for others. */
    static long group(String text) {
        String canonical = canonical(text);
        CRC32C crc = new CRC32C();
        crc.update(canonical.getBytes(UTF_8));
        return crc.getValue() << Integer.SIZE | Integer.toUnsignedLong(canonical.hashCode());
    }
}
