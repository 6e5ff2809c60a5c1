package dev.orca.server.config;

import dev.orca.cad.Mode;
import dev.orca.saucr.Standing.Found;
import dev.orca.server.recovery.MarkerFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.NettyServerCnxnFactory;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;

/** Refuses what ZooKeeper accepts, but would leave a server without the promise that its configuration names. */
final class PromiseChecks {
    private static final String FACTORY = "serverCnxnFactory";
    private static final List<String> FACTORIES = List.of(
            NettyServerCnxnFactory.class.getName(),
            NIOServerCnxnFactory.class.getName(),
            "org.apache.zookeeper.server.OrcaNettyFactory",
            "org.apache.zookeeper.server.OrcaNioFactory");

    private final Map<String, Setting> settings;
    private final Mode mode;

    PromiseChecks(Map<String, Setting> settings, Mode mode) {
        this.settings = settings;
        this.mode = mode;
    }

    /** A server that misses some members elects among the rest, and one that misses all serves a tree of its own. */
    void checkMemberLines() {
        for (Setting setting : settings.values()) {
            NearMiss.lostMembership(setting).ifPresent(advice -> {
                throw setting.mistake(
                        "this line has no effect on the ensemble, so the promise of mode %s would not hold; %s"
                                .formatted(mode.name(), advice));
            });
        }
    }

    /** @param startsStandalone whether the caller runs a standalone server whatever the file says */
    void checkRole(QuorumPeerConfig config, boolean startsStandalone) {
        if (!config.isDistributed()) {
            checkAlone(config);
        } else if (startsStandalone && config.getServers().size() > 1) {
            throw new ConfigMistake("%s: ZooKeeperServerMain would ignore the other servers; start QuorumPeerMain"
                    .formatted(config.getConfigFilename()));
        } else if (!startsStandalone && !mode.equals(Mode.STOCK)) {
            checkOracle(config);
            checkFactory();
        }
    }

    private void checkAlone(QuorumPeerConfig config) {
        if (!mode.equals(Mode.STOCK) && MarkerFile.inspect(config.getDataDir().toPath()) instanceof Found.Set) {
            throw new ConfigMistake(config.getConfigFilename() + ": " + config.getDataDir()
                    + " is an ensemble member's, and may lack writes that it acknowledged from memory;"
                    + " put its server.N lines back, or accept that with orca.mode=stock");
        }
        long id = config.getServerId();
        for (long other : config.getServers().keySet()) {
            if (id >= 0 && id != other) {
                throw new ConfigMistake(
                        "%s: myid is %d and the only server line is server.%d, so this server would run alone; add server.%d"
                                .formatted(config.getConfigFilename(), id, other, id));
            }
        }
    }

    /** Among more than two voters the oracle has no say, unless a reconfig can leave two. */
    private void checkOracle(QuorumPeerConfig config) {
        Setting oracle = settings.get("oraclePath");
        boolean reconfigurable = Optional.ofNullable(settings.get("reconfigEnabled"))
                .filter(setting -> setting.value().equals("true"))
                .isPresent();
        if (oracle != null
                && (reconfigurable
                        || config.getQuorumVerifier().getVotingMembers().size() == 2)) {
            throw oracle.mistake(
                    "it lets one of two voters decide alone, so the promise of mode %s would not hold; remove it, or use mode stock"
                            .formatted(mode.name()));
        }
    }

    /** Parsing has made the file's key a system property. */
    private void checkFactory() {
        String property = "zookeeper." + FACTORY;
        String factory = System.getProperty(property);
        if (factory != null && !FACTORIES.contains(factory)) {
            throw settings.getOrDefault(FACTORY, new Setting("system property " + property, FACTORY, factory))
                    .expected("ZooKeeper's Netty or NIO factory, which mode " + mode.name() + " needs");
        }
    }
}
