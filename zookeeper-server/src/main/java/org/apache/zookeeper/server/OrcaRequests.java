package org.apache.zookeeper.server;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.NullMarked;

/** Measures a request. ZooKeeper's only public way to do so copies its body. Internal to Orca. */
@NullMarked
public final class OrcaRequests {
    private static final VarHandle BODY = findBody();

    private OrcaRequests() {}

    public static int bodyBytes(Request request) {
        RequestRecord body = (RequestRecord) BODY.get(request);
        return body == null ? 0 : body.limit();
    }

    private static VarHandle findBody() {
        try {
            return MethodHandles.privateLookupIn(Request.class, MethodHandles.lookup())
                    .findVarHandle(Request.class, "request", RequestRecord.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this is not the ZooKeeper that Orca was built for", e);
        }
    }
}
