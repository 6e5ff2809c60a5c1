package dev.orca.server.config;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig.ConfigException;

/**
 * What ZooKeeper's own keys must hold. Only values that ZooKeeper itself parses strictly are tidied: there a comment or
 * a quote would have stopped the server, so dropping it changes the meaning of no working file.
 */
final class ZooKeeperKeys {
    private static final int MAX_PORT = 65_535;
    private static final List<String> PORTS = List.of("clientPort", "secureClientPort");
    private static final List<String> INTEGERS = List.of(
            "tickTime",
            "initLimit",
            "syncLimit",
            "connectToLearnerMasterLimit",
            "observerMasterPort",
            "clientPortListenBacklog",
            "maxClientCnxns",
            "minSessionTimeout",
            "maxSessionTimeout",
            "electionAlg",
            "autopurge.snapRetainCount",
            "autopurge.purgeInterval",
            "quorum.cnxn.threads.size",
            "multiAddress.reachabilityCheckTimeoutMs");
    private static final List<String> LONGS =
            List.of("jvm.pause.info-threshold.ms", "jvm.pause.warn-threshold.ms", "jvm.pause.sleep.time.ms");
    private static final List<String> BOOLEANS = List.of(
            "localSessionsEnabled",
            "localSessionsUpgradingEnabled",
            "quorumListenOnAllIPs",
            "syncEnabled",
            "standaloneEnabled",
            "reconfigEnabled",
            "sslQuorum",
            "portUnification",
            "sslQuorumReloadCertFiles",
            "quorum.auth.enableSasl",
            "quorum.auth.serverRequireSasl",
            "quorum.auth.learnerRequireSasl",
            "jvm.pause.monitor",
            "multiAddress.enabled",
            "multiAddress.reachabilityCheckEnabled");
    private static final List<String> OTHERS = List.of(
            "dataDir", "dataLogDir", "clientPortAddress", "secureClientPortAddress", "peerType", "dynamicConfigFile");
    private static final List<String> WELL_KNOWN = Stream.of(PORTS, INTEGERS, LONGS, BOOLEANS, OTHERS, OrcaKeys.NAMES)
            .flatMap(List::stream)
            .toList();
    private static final Pattern HAS_COMMENT = Pattern.compile("\\s#");

    private ZooKeeperKeys() {}

    /** The setting as ZooKeeper's parser needs it. */
    static Setting tidy(Setting setting) {
        String key = setting.key();
        if (PORTS.contains(key)) {
            return number(setting, 0, MAX_PORT);
        }
        if (INTEGERS.contains(key)) {
            return number(setting, Integer.MIN_VALUE, Integer.MAX_VALUE);
        }
        if (LONGS.contains(key) || key.startsWith("weight.")) {
            return number(setting, Long.MIN_VALUE, Long.MAX_VALUE);
        }
        if (BOOLEANS.contains(key)) {
            return either(setting, "true", "false");
        }
        if (key.equals("peerType")) {
            return either(setting, "participant", "observer");
        }
        if (key.startsWith("server.") || key.startsWith("group.")) {
            return setting.withValue(setting.bareValue().replaceAll("\\h*([:;|])\\h*", "$1"));
        }
        if (key.endsWith("lientPortAddress") || key.equals("metricsProvider.className")) {
            return setting.withValue(setting.bareValue());
        }
        return setting;
    }

    /** Why a tidied setting probably does not do what its author meant. Never quotes the value, which may be secret. */
    static Optional<String> doubt(Setting setting) {
        String key = setting.key();
        if (!WELL_KNOWN.contains(key)) {
            String visible = Setting.trim(ConfigText.asUtf8(key));
            Optional<String> meant = Spelling.nearest(visible, WELL_KNOWN, 2);
            if (meant.isPresent() && !meant.get().equals(key)) {
                String advice = meant.get().equals(visible)
                        ? "it holds an invisible character"
                        : "did you mean " + meant.get() + "?";
                return Optional.of(setting.remark("this key has no effect; " + advice));
            }
        }
        Optional<String> lost = NearMiss.lostMembership(setting);
        if (lost.isPresent()) {
            return lost.map(advice -> setting.remark("this line has no effect on the ensemble; " + advice));
        }
        if (HAS_COMMENT.matcher(setting.value()).find()) {
            return Optional.of(setting.remark(
                    "the # and what follows are part of the value, as in ZooKeeper; give a comment its own line"));
        }
        if (setting.value().matches("([\"']).*\\1")) {
            return Optional.of(setting.remark("the quotes are part of the value, as in ZooKeeper"));
        }
        return Optional.empty();
    }

    /** Resolves host names, so it is for finding the culprit once ZooKeeper has refused the membership. */
    static void checkMember(Setting setting) {
        String key = setting.key();
        if (key.matches("(server|group|weight)\\..*") && !key.matches("\\w+\\.[-+]?\\d{1,19}")) {
            throw setting.mistake("expected a whole number after the dot");
        }
        if (key.startsWith("group.") && !setting.value().matches("\\d+(:\\d+)*")) {
            throw setting.expected("server ids with colons between them");
        }
        if (key.startsWith("server.")) {
            try {
                QuorumServer unused = new QuorumServer(0, setting.value());
            } catch (ConfigException | IllegalArgumentException e) {
                throw setting.expected(
                        setting.value().contains("|")
                                ? "one address, or several with -Dzookeeper.multiAddress.enabled=true"
                                : "host:port:otherPort[:observer][;[host:]clientPort]");
            }
        }
    }

    static long wholeNumber(Setting setting, long min, long max) {
        boolean bounded = min >= 0;
        String range = bounded ? "a whole number from " + min + " to " + max : "a whole number up to " + max;
        long number;
        try {
            number = Long.parseLong(setting.bareValue());
        } catch (NumberFormatException e) {
            throw setting.expected(bounded ? range : "a whole number in plain digits");
        }
        if (number < min || number > max) {
            throw setting.expected(range);
        }
        return number;
    }

    private static Setting number(Setting setting, long min, long max) {
        return setting.withValue(Long.toString(wholeNumber(setting, min, max)));
    }

    private static Setting either(Setting setting, String one, String other) {
        String value = setting.bareValue().toLowerCase(Locale.ROOT);
        if (!value.equals(one) && !value.equals(other)) {
            throw setting.expected(one + " or " + other);
        }
        return setting.withValue(value);
    }
}
