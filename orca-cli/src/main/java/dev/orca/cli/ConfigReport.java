package dev.orca.cli;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import dev.orca.cli.status.Table;
import dev.orca.server.config.ZooCfg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Says what a valid zoo.cfg promises, and at what price. */
final class ConfigReport {
    private final ZooCfg config;
    private final Mode named;
    private final Mode mode;
    private final Layout layout;
    private final int voters;

    ConfigReport(ZooCfg config, Layout layout) {
        this.layout = layout;
        this.config = config;
        this.named = config.orca().mode();
        // Whatever the mode's name, a standalone server forces each write and reads from the only tree.
        this.mode = config.isDistributed() || named.equals(Mode.STOCK)
                ? named
                : new Mode(WriteRule.DISK, ReadRule.ACTIVE_SET);
        this.voters = config.getQuorumVerifier().getVotingMembers().size();
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add(config.getConfigFilename() + " is valid: " + shape() + ", mode " + named.name());
        lines.add("  writes:  acknowledged when " + acknowledgement());
        lines.add("  promise: " + promise());
        if (config.orca().witness()) {
            lines.add("  role:    a witness, with a reserve of "
                    + Table.bytes(config.orca().reserveBytes()) + "; it takes no clients");
        }
        lines.addAll(layout.lines());
        prices().forEach(price -> lines.add("  price:   " + price));
        warnings().forEach(warning -> lines.add("warning: " + warning));
        return lines;
    }

    private String shape() {
        if (!config.isDistributed()) {
            return "a standalone server";
        }
        int observers = config.getServers().size() - voters;
        return count(voters, "voter") + (observers == 0 ? "" : " and " + count(observers, "observer"));
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private String acknowledgement() {
        String rule = switch (mode.writes()) {
            case DISK -> config.isDistributed() ? "a majority has them on disk" : "they are on disk";
            case SAUCR -> "one more than a majority has them in memory, or a majority on disk";
            case MEMORY -> "a majority has them in memory";
            case LEADER -> "the leader has them in memory";
        };
        return rule
                + (config.isDistributed() && mode.leased() && !mode.writes().acknowledgesEarly()
                        ? ", and all the active set has received them"
                        : "");
    }

    private String promise() {
        if (mode.writes().acknowledgesEarly()) {
            return mode.weak()
                    ? "none; this is a baseline for experiments"
                    : "what anyone has read is never lost, and no later read on any server is older";
        }
        String durability = "no acknowledged write is lost" + (mode.writes() == WriteRule.SAUCR ? " silently" : "");
        return durability + (mode.leased() ? ", and every read sees every write acknowledged before it began" : "");
    }

    private List<String> prices() {
        List<String> prices = new ArrayList<>();
        prices.add(
                switch (mode.writes()) {
                    case DISK -> "every write waits for an fsync";
                    case SAUCR ->
                        "if too many servers lose power at one instant, the ensemble waits for `orca recover`";
                    case MEMORY, LEADER ->
                        mode.weak()
                                ? "a crash can lose the latest writes, even those that clients have read"
                                : "a crash can lose the last few milliseconds of plain writes that nobody has read";
                });
        if (mode.writes() == WriteRule.SAUCR && voters > 1 && voters < 5) {
            prices.add(
                    voters == 2
                            ? "with 2 voters every write waits for the disk"
                            : "with " + voters + " voters, writes wait for the disk whenever one is down");
        }
        if (!config.isDistributed()) {
            prices.add("nothing repairs a damaged disk, and there is no service while this server is down");
        } else if (mode.leased()) {
            prices.add("a follower that hangs holds some requests up for "
                    + config.orca().leaseTimes().removal().toMillis() + " ms");
        } else {
            prices.add("a read on a server that lags can be out of date");
        }
        return prices;
    }

    /** Reading the file has put its other keys into the system properties. */
    private List<String> warnings() {
        List<String> warnings = new ArrayList<>(config.warnings());
        if ("no".equals(System.getProperty("zookeeper.forceSync"))) {
            warnings.add(
                    mode.equals(Mode.STOCK)
                            ? "forceSync=no leaves writes off the disk, so the promise does not cover a power cut"
                            : "forceSync=no has no effect in mode " + named.name());
        }
        boolean mntr = Arrays.stream(System.getProperty("zookeeper.4lw.commands.whitelist", "")
                        .split(","))
                .anyMatch(word -> word.trim().equals("mntr") || word.trim().equals("*"));
        if (!mntr) {
            warnings.add("`orca status` needs mntr in 4lw.commands.whitelist");
        }
        return warnings;
    }
}
