package dev.orca.core.repair;

import java.util.Set;

/** Tells an operator why a server abstains, and the ways out. */
public final class WaitReasons {
    /** What an operator can do about a refusal. */
    public static final String WAYS_OUT = "To set this server's data aside and join the others, run `orca recover"
            + " --accept-loss` on it. To keep its data instead, stop the others, run `orca recover --discard` on each"
            + " of them, and start them again";

    /** It would take a witness for a data voter, whose vote stands for a tree. */
    public static final String LEADER_KNOWS_NO_WITNESS =
            "this server is a witness, and the leader runs ZooKeeper or an Orca that knows none. Run this release on every data voter";

    static final String DISCARDED =
            "this server is empty after `orca recover --discard`, and waits for a server with data";
    static final String NO_AUTO_CREATE =
            "this server is empty, zookeeper.db.autocreate is false, and there is no leader"
                    + " and no file named initialize in its dataDir";

    private WaitReasons() {}

    static String refused(String refusal, boolean outvoted) {
        if (refusal.equals(LEADER_KNOWS_NO_WITNESS)) {
            return refusal;
        }
        return outvoted
                ? "this server is fenced: " + refusal + ". " + WAYS_OUT
                : "this server will not follow another, as " + refusal + ". Start the other voters,"
                        + " or run `orca recover --discard` on the servers whose data is the wrong one";
    }

    static String damaged(String damage) {
        return "this server is fenced: " + damage + ". Start a server that has a good copy, or"
                + " enough whole servers to elect a leader. If none is left, `orca recover --accept-loss` on this"
                + " server drops all from the damage on and lets it vote";
    }

    static String othersHaveData(Set<Long> servers) {
        return "this server is empty while servers " + servers + " have data, so it may have lost writes"
                + " and does not vote. Start enough servers with data to elect a leader. If it is new, put a file"
                + " named initialize in its dataDir; if the others are gone, run `orca recover --accept-loss` on it";
    }

    static String unheard(Set<Long> servers) {
        return "this server is empty, and servers " + servers + " have not said whether they have data."
                + " Start them; or, to begin a new ensemble without them, put a file named initialize in the dataDir of"
                + " each server that is up";
    }
}
