package org.apache.zookeeper.server.quorum;

import java.io.File;
import java.io.IOException;
import java.util.Properties;

/** The seam that lets a subclass read {@code myid} and the dynamic file itself. Internal to Orca. */
public abstract class MembershipConfig extends QuorumPeerConfig {
    /** This server's id, or -1 if it has none. The data folder and the tick settings are known by now. */
    protected abstract long readServerId(Properties members);

    protected final void setUpDynamicMembers(Properties members) throws IOException, ConfigException {
        setupQuorumPeerConfig(members, false);
    }

    @Override
    final void setupQuorumPeerConfig(Properties members, boolean inStaticFile) throws IOException, ConfigException {
        serverId = readServerId(members);
        File realDataDir = dataDir;
        // ZooKeeper keeps the id that it has when it finds no myid, and there is none below myid itself.
        dataDir = new File(realDataDir, "myid");
        try {
            super.setupQuorumPeerConfig(members, inStaticFile);
        } finally {
            dataDir = realDataDir;
        }
    }
}
