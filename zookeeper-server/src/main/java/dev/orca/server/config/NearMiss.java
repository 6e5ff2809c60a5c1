package dev.orca.server.config;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises a line that was meant to choose a mode or a member, and that ZooKeeper would pass over. The rules are
 * narrow, since a file that ZooKeeper accepts may hold any key of its author's own.
 */
final class NearMiss {
    private static final List<String> PROMISE_KEYS =
            List.of(OrcaKeys.MODE, OrcaKeys.WRITES, OrcaKeys.READS, OrcaKeys.DURABLE_PATHS);
    private static final List<String> ORCAS_OWN_VALUES =
            List.of("cad", "cad-async", "saucr", "linearizable", "active-set");
    private static final Pattern PREFIX = Pattern.compile("(?i)^\\W*(D(?=zookeeper|orca))?((zookeeper|zoo|zk)[._-])?");
    private static final Pattern MODE_LINE = Pattern.compile("(?i)orca[._-]?(mode|writes|reads)\\h*[=:]");
    private static final Pattern MEMBER_LINE = Pattern.compile("(?i)server\\.\\d+\\h*=");
    private static final Pattern MEMBER_ADDRESS =
            Pattern.compile("(\\d+\\h*=\\h*)?(\\[.*]|[\\w.-]+):\\d+:\\d+(:[a-zA-Z]+)?([;|].*)?");
    private static final int LETTERS_FOR_TWO_EDITS = 12;

    private NearMiss() {}

    /** The key of Orca's that a line of a file was meant to set. */
    static Optional<String> orcaKey(Setting setting) {
        String letters = letters(setting.key());
        boolean orcasValue = ORCAS_OWN_VALUES.contains(setting.bareValue().toLowerCase(Locale.ROOT));
        if (letters.equals("orca") || (orcasValue && letters.endsWith("mode"))) {
            return Optional.of(OrcaKeys.MODE);
        }
        return among(OrcaKeys.NAMES, letters, orcasValue ? 4 : letters.length() < LETTERS_FOR_TWO_EDITS ? 1 : 2);
    }

    /** Narrower than for a file, since a JVM's properties belong to the whole application. */
    static Optional<String> promiseProperty(String name) {
        return among(PROMISE_KEYS, letters(name), name.startsWith("zookeeper.") ? 1 : 0);
    }

    /** As when a line was appended to a file without a last line break, or follows a backslash. */
    static boolean swallowsMode(Setting setting) {
        return MODE_LINE.matcher(setting.bareValue()).find();
    }

    /** Why this line, which was meant to describe the ensemble, does not. */
    static Optional<String> lostMembership(Setting setting) {
        String key = setting.key();
        if (key.matches("(server\\.|group|weight).*|dynamicConfigFile")) {
            return Optional.empty();
        }
        Matcher swallowed = MEMBER_LINE.matcher(setting.bareValue());
        if (swallowed.find()) {
            return Optional.of("give " + swallowed.group() + " a line of its own");
        }
        String letters = letters(key);
        if (Spelling.nearest(letters, List.of("server"), 2).isPresent()
                && MEMBER_ADDRESS.matcher(setting.bareValue()).matches()) {
            String id = key.replaceAll("\\D", "");
            return Optional.of("did you mean server." + (id.isEmpty() ? "N" : id) + "?");
        }
        if (key.matches(".*\\d")) {
            return among(List.of("server", "group", "weight"), letters, 1).map(word -> "did you mean " + word + ".N?");
        }
        return among(List.of("dynamicConfigFile"), letters, 2).map(word -> "did you mean " + word + "?");
    }

    private static Optional<String> among(List<String> keys, String letters, int maxEdits) {
        List<String> plain = keys.stream().map(NearMiss::letters).toList();
        return Spelling.nearest(letters, plain, maxEdits).map(found -> keys.get(plain.indexOf(found)));
    }

    /** What is left of a key without its case, its punctuation and a prefix that flags and variables carry. */
    private static String letters(String key) {
        return PREFIX.matcher(Normalizer.normalize(key, Normalizer.Form.NFKC))
                .replaceFirst("")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z]", "");
    }
}
