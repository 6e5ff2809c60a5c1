package dev.orca.simulator.story;

/** What follows an action's subject in a story. */
public enum Argument {
    NONE("", ""),
    /** Milliseconds, or {@code ever} for a fault that the ensemble must live with. */
    DURATION("for ", "\\d{1,6}|ever"),
    OFFSET("by ", "-?\\d{1,9}"),
    COUNT("times ", "\\d{1,3}"),
    PATH("", "(/[a-z]+){1,3}"),
    JSON("", "(/[a-z]+){1,3} \\S+"),
    TERMS("", "[a-z]+=[a-z0-9=&:.,]+"),
    /** A field, and the servers that keep its index unless all do. */
    INDEX("of ", "[a-z][a-z.]*( on [1-9](,[1-9])*)?"),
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
