package dev.orca.faults.schedule;

import dev.orca.faults.Names;

/** A fault that lasts for one step. The kind says what the amount means. */
public record Fault(FaultKind kind, Victims victims, int amount) {
    public String text() {
        if (kind == FaultKind.ROLLING_RESTART && victims == Victims.Role.ALL) {
            return Names.of(kind);
        }
        return Names.of(kind) + ":" + victims.text() + (kind.hasAmount() ? ":" + amount : "");
    }
}
