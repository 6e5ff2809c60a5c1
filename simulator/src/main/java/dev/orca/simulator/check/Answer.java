package dev.orca.simulator.check;

import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.MultiResponse;
import org.apache.zookeeper.OpResult;
import org.jspecify.annotations.Nullable;

/** A reply, without its xid and zxid. */
public record Answer(Code code, @Nullable Record body) {
    static Answer of(@Nullable Record body) {
        return new Answer(Code.OK, body);
    }

    static Answer failing(Code code) {
        return new Answer(code, null);
    }

    /** A multi that fails says so only in its parts. */
    public boolean succeeds() {
        return code == Code.OK
                && !(body instanceof MultiResponse parts
                        && parts.getResultList().stream().anyMatch(OpResult.ErrorResult.class::isInstance));
    }
}
