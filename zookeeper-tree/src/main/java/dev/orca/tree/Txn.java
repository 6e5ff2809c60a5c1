package dev.orca.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A committed transaction. The leader has made every check, so versions here are the ones to store. The tree may keep a
 * value's array, which nobody may change afterwards.
 */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Txn {
    /** What a {@link Multi} can hold. */
    sealed interface Part extends Txn {}

    /**
     * Any form of create.
     *
     * @param owner the session of an ephemeral, or else a mark of {@link Owners}
     */
    record Create(String path, byte @Nullable [] value, Acl acl, long owner, int parentCversion) implements Part {
        /** Old logs do not give the parent's cversion. */
        public static final int NEXT_CVERSION = -1;
    }

    /** Of a container too. */
    record Delete(String path) implements Part {}

    /** A reconfig too. */
    record SetData(String path, byte @Nullable [] value, int version) implements Part {}

    record SetAcl(String path, Acl acl, int aversion) implements Txn {}

    record Check(String path) implements Part {}

    /** A request that the leader refused with this code of ZooKeeper's. It only takes up its zxid. */
    record Refused(int error) implements Part {}

    record Multi(List<Part> parts) implements Txn {
        /** If so, no part is applied, and the reply gives an error code for each, which may be zero. */
        public boolean isRefused() {
            for (Part part : parts) {
                if (part instanceof Refused) {
                    return true;
                }
            }
            return false;
        }
    }

    record OpenSession(long session, int timeoutMillis) implements Txn {}

    /** Deletes these paths in this order, and then the session's other ephemerals in name order. */
    record CloseSession(long session, List<String> paths) implements Txn {}
}
