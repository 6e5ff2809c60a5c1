package dev.orca.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;

/** What commands need of the person who runs them. */
final class Terminal {
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    /** Set by bin/orca. */
    private static final String PROPERTY = "orca.outputIsTerminal";

    private Terminal() {}

    static boolean isWatched() {
        return Boolean.getBoolean(PROPERTY);
    }

    /** What to print before each frame of a live view. */
    static String newFrame() {
        return isWatched() ? CLEAR_SCREEN : "";
    }

    /** Returns only after a yes. */
    static void confirm(PrintWriter out, String toDoWhat) throws IOException {
        out.print("Type yes to " + toDoWhat + ": ");
        out.flush();
        String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        if (answer == null) {
            out.println();
            throw new Failure("nothing was changed: there was no answer; a script passes --yes");
        }
        if (!answer.strip().equalsIgnoreCase("yes")) {
            throw new Failure("nothing was changed");
        }
    }
}
