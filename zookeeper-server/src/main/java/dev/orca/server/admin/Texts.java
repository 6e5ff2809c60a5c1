package dev.orca.server.admin;

/** Makes what clients have named fit to show in a table. */
final class Texts {
    static final int MAX_CHARS = 300;

    private Texts() {}

    static String shown(String text) {
        return text.length() <= MAX_CHARS ? text : text.substring(0, MAX_CHARS) + "...";
    }
}
