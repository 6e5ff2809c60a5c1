package dev.orca.simulator.server;

import dev.orca.simulator.check.Oracle;
import dev.orca.simulator.disk.Volume;
import dev.orca.simulator.story.Dice;
import java.util.List;
import org.apache.zookeeper.server.quorum.SimulatedPeer;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;

/** ZooKeeper renames its configuration files into place, and a power cut can undo that until the next fsync. */
final class StoredConfiguration implements SimulatedPeer.ConfigFiles {
    private final Volume volume;
    private final Oracle oracle;
    private List<String> texts;
    private List<String> earlier;
    private int writtenAt = -1;

    StoredConfiguration(Volume volume, Oracle oracle, String first) {
        this.volume = volume;
        this.oracle = oracle;
        this.texts = List.of(first, first, first);
        this.earlier = texts;
    }

    List<String> texts() {
        return texts;
    }

    @Override
    public void store(QuorumVerifier current, QuorumVerifier next) {
        oracle.configured(current);
        if (writtenAt != volume.changes()) {
            earlier = texts;
            writtenAt = volume.changes();
        }
        texts = List.of(texts.get(0), current.toString(), next.toString());
    }

    void losePower(Dice dice) {
        if (writtenAt == volume.changes() && dice.percent(70)) {
            texts = earlier;
        }
    }
}
