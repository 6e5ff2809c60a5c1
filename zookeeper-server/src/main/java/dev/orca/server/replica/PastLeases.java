package dev.orca.server.replica;

import dev.orca.cad.EarlierLeases;
import dev.orca.core.Configurations;
import dev.orca.core.lead.Mandate;
import dev.orca.core.lead.Past;
import dev.orca.core.wire.Farewell;
import dev.orca.core.wire.Hello;
import dev.orca.server.engine.Clock;
import dev.orca.server.recovery.RemovalFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a server knows of leases from before its present role, which a new leader must wait for. Safe for any thread. */
public final class PastLeases {
    /** After this, the others have given up on the successor, or it on them. */
    private static final long APPOINTMENT_NANOS = Duration.ofSeconds(1).toNanos();

    private record Appointment(long successor, long madeAt) {}

    private final RemovalFile file;
    private final LongSupplier ownRemovalNanos;
    private final EarlierLeases earlier = new EarlierLeases();
    private final AtomicReference<@Nullable Appointment> appointment = new AtomicReference<>();

    private volatile long configChangedAt = Long.MIN_VALUE / 2;
    private volatile long roleEndedAt = Clock.now();
    private volatile @Nullable Farewell farewell;

    /** @param ownRemovalNanos of the leases that this server would grant as a leader */
    PastLeases(Path sideDir, LongSupplier ownRemovalNanos) {
        this.file = new RemovalFile(sideDir);
        this.ownRemovalNanos = ownRemovalNanos;
        earlier.following(file.savedNanos());
        earlier.left(roleEndedAt);
    }

    /** For how long leases may last that this server knows of; zero if it knows of none. */
    long removalNanos() {
        return Math.max(ownRemovalNanos.getAsLong(), earlier.removalNanos(Clock.now()));
    }

    void following(Hello leader) {
        earlier.following(leader.removalNanos());
    }

    /** Must come before a lease can rest on this server. */
    void save() throws IOException {
        file.save(this::removalNanos);
    }

    /** Lets the next start forget leases that are over. */
    void forgetThoseOver() throws IOException {
        if (file.savedNanos() > removalNanos()) {
            save();
        }
    }

    /** @param time the server has answered no heartbeat since */
    void roleEnded(long time) {
        roleEndedAt = time;
        earlier.left(time);
    }

    long roleEndedAt() {
        return roleEndedAt;
    }

    public void configChanged() {
        configChangedAt = Clock.now();
    }

    void farewell(Farewell heard) {
        farewell = heard;
        heard.successor().ifPresent(successor -> appointment.set(new Appointment(successor, Clock.now())));
    }

    /** The successor that the last leader has just named, once. */
    public OptionalLong takeAppointment() {
        Appointment made = appointment.getAndSet(null);
        return made != null && Clock.now() - made.madeAt() < APPOINTMENT_NANOS
                ? OptionalLong.of(made.successor())
                : OptionalLong.empty();
    }

    public Past forLeader(
            long acceptedEpoch, long currentEpoch, long lastLogged, Configurations configurations, Mandate mandate) {
        return new Past(
                acceptedEpoch,
                currentEpoch,
                lastLogged,
                configurations,
                removalNanos(),
                roleEndedAt,
                configChangedAt,
                Optional.ofNullable(farewell),
                mandate);
    }

    void close() {
        file.close();
    }
}
