package dev.orca.core.lead;

import dev.orca.core.Zxids;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Packet;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * What a learner says of itself in its first packet.
 *
 * @param orca empty for a ZooKeeper server
 * @param readAt when the leader read it
 */
record Introduction(
        long server,
        boolean observer,
        long acceptedEpoch,
        long configurationVersion,
        Optional<Hello> orca,
        long readAt) {
    static Introduction parse(Packet info, long now) throws IOException {
        boolean observer = info.type() == Packet.OBSERVER_INFO;
        if (!observer && info.type() != Packet.FOLLOWER_INFO) {
            throw new IOException("the first packet has type " + info.type());
        }
        ByteBuffer data = info.read(2 * Long.BYTES + Integer.BYTES);
        long server = data.getLong();
        data.getInt();
        return new Introduction(server, observer, Zxids.epoch(info.zxid()), data.getLong(), Control.hello(data), now);
    }

    Hello hello() {
        return orca.orElse(Hello.ZOOKEEPER);
    }

    /** It is sent no proposals, and only such commits as are durable. */
    boolean isZooKeeperObserver() {
        return observer && !isOrca();
    }

    boolean isWitness() {
        return hello().reserve().isPresent();
    }

    boolean isOrca() {
        return orca.isPresent();
    }
}
