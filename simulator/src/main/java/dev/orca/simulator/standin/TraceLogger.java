package dev.orca.simulator.standin;

import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.server.RunningServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Puts Orca's log lines into the trace, and tells the checks of each exception that is only logged. */
final class TraceLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    /** ZooKeeper's lines name threads and times, and some appear only once in a JVM. */
    private final boolean traced;

    TraceLogger(Class<?> source) {
        this.name = source.getSimpleName();
        this.traced = source.getName().contains("rca");
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable cause) {
        Scene scene = Scene.current();
        if (scene != null && scene.running() instanceof RunningServer server && server.isAlive()) {
            if (traced && scene.tracing()) {
                scene.say(server.machine() + " logs: " + MessageFormatter.basicArrayFormat(pattern, arguments)
                        + (cause == null ? "" : ": " + cause));
            }
            if (cause != null && (level == Level.ERROR || (level == Level.WARN && cause instanceof RuntimeException))) {
                server.thrown(cause);
            }
        }
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return false;
    }

    @Override
    public boolean isInfoEnabled() {
        return traced;
    }

    @Override
    public boolean isWarnEnabled() {
        return true;
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }
}
