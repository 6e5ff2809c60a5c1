package dev.orca.system.storage;

import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Server;
import java.util.List;

/** Damage that people report, and after which ZooKeeper will not start. */
enum Harm {
    FLIPPED_BYTE,
    LOG_CUT_TO_8_BYTES,
    EPOCH_LOWERED_OR_NULS,
    SNAPSHOTS_DELETED;

    /** Each server loses other records, where there is a choice. */
    void inflict(Server server, List<Long> written) {
        Damage damage = new Damage(server);
        long zxid = written.get(2 * server.id());
        switch (this) {
            case FLIPPED_BYTE -> damage.flip(damage.record(zxid), 50);
            case LOG_CUT_TO_8_BYTES -> damage.cut(damage.record(zxid).file(), 8);
            case EPOCH_LOWERED_OR_NULS -> damage.writeCurrentEpoch(server.id() == 2 ? "\0\0" : "0");
            case SNAPSHOTS_DELETED -> damage.deleteSnapshots();
        }
    }
}
