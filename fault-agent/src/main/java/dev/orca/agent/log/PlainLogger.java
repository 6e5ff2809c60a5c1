package dev.orca.agent.log;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Prints the time, the level, the class and the message to standard error. */
final class PlainLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    private final int threshold;

    PlainLogger(String name, int threshold) {
        this.name = name;
        this.threshold = threshold;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            @Nullable String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable thrown) {
        StringWriter entry = new StringWriter();
        entry.append(time()).append(' ').append(level.name()).append(' ');
        entry.append(name, name.lastIndexOf('.') + 1, name.length()).append(' ');
        entry.append(MessageFormatter.basicArrayFormat(pattern, arguments)).append('\n');
        if (thrown != null) {
            thrown.printStackTrace(new PrintWriter(entry));
        }
        System.err.print(entry);
    }

    /** In UTC and unformatted, which loads no zone or locale data. One more nanosecond keeps the trailing zeros. */
    @SuppressWarnings("JavaLocalTimeGetNano")
    private static String time() {
        LocalTime now = LocalTime.now(ZoneOffset.UTC);
        return now.withNano(now.getNano() | 1).toString().substring(0, "HH:mm:ss.SSS".length());
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    public boolean isTraceEnabled() {
        return Level.TRACE.toInt() >= threshold;
    }

    @Override
    public boolean isDebugEnabled() {
        return Level.DEBUG.toInt() >= threshold;
    }

    @Override
    public boolean isInfoEnabled() {
        return Level.INFO.toInt() >= threshold;
    }

    @Override
    public boolean isWarnEnabled() {
        return Level.WARN.toInt() >= threshold;
    }

    @Override
    public boolean isErrorEnabled() {
        return Level.ERROR.toInt() >= threshold;
    }
}
