package dev.orca.faults.schedule;

import dev.orca.ensemble.Damage;
import dev.orca.faults.Names;
import java.util.Optional;

/**
 * A fault that lasts for one step. The kind says what the amount means.
 *
 * @param damage present for {@link FaultKind#DAMAGE} only
 */
public record Fault(FaultKind kind, Victims victims, int amount, Optional<Damage.Kind> damage) {
    Fault(FaultKind kind, Victims victims, int amount) {
        this(kind, victims, amount, Optional.empty());
    }

    static Fault damage(Victims victims, Damage.Kind how) {
        return new Fault(FaultKind.DAMAGE, victims, 0, Optional.of(how));
    }

    public String text() {
        if (kind == FaultKind.ROLLING_RESTART && victims == Victims.Role.ALL) {
            return Names.of(kind);
        }
        String argument = kind.hasAmount()
                ? ":" + amount
                : damage.map(how -> ":" + Names.of(how)).orElse("");
        return Names.of(kind) + ":" + victims.text() + argument;
    }
}
