package dev.orca.server.txn;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestRecord;

/** Requests as they come off the wire. */
final class Requests {
    private Requests() {}

    static Request of(int type, Record body) {
        return of(type, bytesOf(body));
    }

    static Request of(int type, byte[] body) {
        return new Request(null, 1, 1, type, RequestRecord.fromBytes(body), null);
    }

    static byte[] bytesOf(Record body) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            body.serialize(BinaryOutputArchive.getArchive(out), "body");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }
}
