package dev.orca.simulator.story;

/** What follows an action's subject in a story. */
public enum Argument {
    NONE("", ""),
    /** Milliseconds, or {@code ever} for a fault that the ensemble must live with. */
    DURATION("for ", "\\d{1,6}|ever"),
    OFFSET("by ", "-?\\d{1,9}"),
    COUNT("times ", "\\d{1,3}"),
    PATH("", "(/[a-z]+){1,3}"),
    FILE("in ", "log|snapshot|side-file"),
    MODE("to ", "stock|cad|cad-async|saucr|linearizable|(disk|saucr|memory|leader)\\+(local|active-set)");

    private final String joint;
    private final String form;

    Argument(String joint, String form) {
        this.joint = joint;
        this.form = form;
    }

    String joint() {
        return joint;
    }

    String form() {
        return form;
    }
}
