package dev.orca.server.repair;

import dev.orca.core.Zxids;
import dev.orca.core.repair.Message;
import dev.orca.server.storage.Lender;
import dev.orca.server.storage.Storage;
import dev.orca.server.tree.DigestLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** What this server tells another that asks about its data. */
final class Answers {
    /** The most that one answer holds, unless a single record is larger. */
    static final int LIMIT_BYTES = 4 << 20;

    private static final int DIGESTS_KEPT = 256;

    /** "OR" and 1. Release 0.1.0 sends ZooKeeper's digest, under its version, 2. */
    private static final int DIGEST_VERSION = 0x4f52_0001;

    private final Storage storage;
    private final Lender lender;
    private final BooleanSupplier looking;

    Answers(Storage storage, BooleanSupplier looking) {
        this.storage = storage;
        this.lender = new Lender(storage);
        this.looking = looking;
    }

    Message to(Message question) throws IOException {
        if (question instanceof Message.AskStatus) {
            return status();
        }
        if (question instanceof Message.AskRecords ask) {
            return new Message.Records(lender.records(ask.after(), ask.through(), LIMIT_BYTES));
        }
        if (question instanceof Message.AskSnapshot) {
            return lender.snapshot().<Message>map(Message.Snapshot::new).orElseGet(Message.Nothing::new);
        }
        if (question instanceof Message.AskPiece ask) {
            return new Message.Piece(ByteBuffer.wrap(lender.read(ask.offer(), ask.offset(), LIMIT_BYTES)));
        }
        return question instanceof Message.AskDigests ? digests() : new Message.Nothing();
    }

    /** The epoch is read first: paired with an older zxid, a newer epoch would claim a history that is not there. */
    private Message.Status status() {
        long epoch = storage.currentEpoch();
        long lastZxid = storage.log().lastZxid();
        boolean whole = storage.fenced().isEmpty() && lastZxid != Zxids.NONE;
        return new Message.Status(
                whole,
                looking.getAsBoolean(),
                epoch,
                lastZxid,
                storage.repairs(),
                storage.lineage().get());
    }

    /** Orca's digest at the last zxid, and at every 128th before it. */
    Message digests() {
        DigestLog log = storage.tree().digests();
        Optional<DigestLog.Point> last = log.last();
        if (last.isEmpty() || looking.getAsBoolean() || storage.fenced().isPresent()) {
            return new Message.Nothing();
        }
        NavigableMap<Long, Long> byZxid = new TreeMap<>();
        log.regular().forEach(point -> byZxid.put(point.zxid(), point.orca()));
        byZxid.put(last.get().zxid(), last.get().orca());
        while (byZxid.size() > DIGESTS_KEPT) {
            byZxid.pollFirstEntry();
        }
        return new Message.Digests(DIGEST_VERSION, byZxid);
    }
}
