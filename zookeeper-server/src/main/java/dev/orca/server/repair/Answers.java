package dev.orca.server.repair;

import dev.orca.core.Configurations;
import dev.orca.core.Entry;
import dev.orca.core.Zxids;
import dev.orca.core.repair.LoggedTxn;
import dev.orca.core.repair.Message;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.server.storage.Lender;
import dev.orca.server.storage.ReserveFolder;
import dev.orca.server.storage.Storage;
import dev.orca.server.tree.DigestLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** What this server tells another that asks about its data. */
final class Answers {
    /** The most that one answer holds, unless a single record is larger. */
    static final int LIMIT_BYTES = 4 << 20;

    private static final int DIGESTS_KEPT = 256;

    /** "OR" and 1. Release 0.1.0 sends ZooKeeper's digest, under its version, 2. */
    private static final int DIGEST_VERSION = 0x4f52_0001;

    private final Storage storage;
    private final Lender lender;
    private final Standpoint member;

    Answers(Storage storage, Standpoint member) {
        this.storage = storage;
        this.lender = new Lender(storage);
        this.member = member;
    }

    Message to(Message question) throws IOException {
        if (question instanceof Message.AskStatus) {
            return status();
        }
        if (question instanceof Message.AskRecords ask) {
            return new Message.Records(lender.records(ask.after(), ask.through(), LIMIT_BYTES));
        }
        if (member.isWitness()) {
            // Its snapshot holds no tree, so it offers none.
            return question instanceof Message.AskLoan ask ? loan(ask.after()) : new Message.Nothing();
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
                member.looking(),
                epoch,
                lastZxid,
                storage.repairs(),
                storage.lineage().get());
    }

    /** The configurations are read last, since each is stored before the epoch or the record that brings it. */
    private Message loan(long after) throws IOException {
        synchronized (storage) {
            long epoch = storage.currentEpoch();
            long base = new ReserveFolder(storage).base();
            long last = Math.max(base, storage.log().writtenOut());
            if (storage.fenced().isPresent() || storage.empty()) {
                return new Message.Nothing();
            }
            long from = after >= last ? last : Math.max(base, lender.lastThrough(after));
            List<LoggedTxn> records = new ArrayList<>();
            for (Entry entry : lender.entriesAfter(from, LIMIT_BYTES)) {
                records.add(LoggedTxn.of(
                        records.isEmpty()
                                ? from
                                : records.get(records.size() - 1).zxid(),
                        entry.bytes()));
            }
            if (records.isEmpty() && from < last) {
                // Or the borrower would ask again for ever.
                storage.distrust("the log lacks what follows " + Zxids.hex(from), storage.generation());
            }
            Configurations known = member.configurations();
            return new Message.Loan(
                    new Position(epoch, last),
                    base,
                    storage.lineage().get(),
                    known.current().version(),
                    known.proposed().version(),
                    known.proposed().text(),
                    from,
                    records);
        }
    }

    /** Orca's digest at the last zxid, and at every 128th before it. */
    Message digests() {
        DigestLog log = storage.tree().digests();
        Optional<DigestLog.Point> last = log.last();
        if (last.isEmpty()
                || member.isWitness()
                || member.looking()
                || storage.fenced().isPresent()) {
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
