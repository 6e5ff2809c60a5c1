package dev.orca.server.recovery;

import dev.orca.saucr.Standing.Found;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Inspects the marker and the roster of a stopped server. It changes nothing. */
public final class StandingFiles {
    private StandingFiles() {}

    /** One line for each file that is damaged, with what a start makes of it. */
    public static List<String> flaws(Path dataDir) {
        Path sideDir = dataDir.resolve("orca");
        List<String> flaws = new ArrayList<>();
        if (MarkerFile.inspect(dataDir) instanceof Found.Unreadable) {
            flaws.add(
                    new MarkerFile(sideDir).path() + " is missing or unreadable; the server will start as recovering");
        }
        try {
            RosterFile.read(sideDir);
        } catch (IOException e) {
            flaws.add(e.getMessage() + "; the server will take the roster from the others");
        }
        return flaws;
    }
}
