package dev.orca.server.repair;

import dev.orca.cad.Lineage;
import dev.orca.core.repair.LoggedTxn;
import dev.orca.core.repair.Message;
import dev.orca.core.repair.SnapshotOffer;
import dev.orca.core.wire.LineageCodec;
import dev.orca.saucr.EpochRule.Position;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Writes a message as one byte for its kind and then its fields. The frames around it carry the version. */
final class MessageCodec {
    private static final int ASK_STATUS = 1;
    private static final int STATUS = 2;
    private static final int ASK_RECORDS = 3;
    private static final int RECORDS = 4;
    private static final int ASK_SNAPSHOT = 5;
    private static final int SNAPSHOT = 6;
    private static final int ASK_PIECE = 7;
    private static final int PIECE = 8;
    private static final int ASK_DIGESTS = 9;
    private static final int DIGESTS = 10;
    private static final int NOTHING = 11;
    private static final int ASK_LOAN = 12;
    private static final int LOAN = 13;

    private MessageCodec() {}

    static byte[] encode(Message message) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        if (message instanceof Message.AskStatus) {
            out.write(ASK_STATUS);
        } else if (message instanceof Message.Status status) {
            out.write(STATUS);
            out.writeBoolean(status.whole());
            out.writeBoolean(status.looking());
            writeLongs(out, status.currentEpoch(), status.lastZxid(), status.repairs());
            if (!status.lineage().equals(Lineage.NONE)) {
                out.write(LineageCodec.encode(status.lineage()));
            }
        } else if (message instanceof Message.AskRecords ask) {
            out.write(ASK_RECORDS);
            writeLongs(out, ask.after(), ask.through());
        } else if (message instanceof Message.Records records) {
            out.write(RECORDS);
            writeRecords(out, records.records());
        } else if (message instanceof Message.AskLoan ask) {
            out.write(ASK_LOAN);
            out.writeLong(ask.after());
        } else if (message instanceof Message.Loan loan) {
            out.write(LOAN);
            writeLoan(out, loan);
        } else if (message instanceof Message.AskSnapshot) {
            out.write(ASK_SNAPSHOT);
        } else if (message instanceof Message.Snapshot snapshot) {
            out.write(SNAPSHOT);
            writeOffer(out, snapshot.offer());
        } else if (message instanceof Message.AskPiece ask) {
            out.write(ASK_PIECE);
            writeOffer(out, ask.offer());
            out.writeLong(ask.offset());
        } else if (message instanceof Message.Piece piece) {
            out.write(PIECE);
            out.write(piece.bytes().array());
        } else if (message instanceof Message.AskDigests) {
            out.write(ASK_DIGESTS);
        } else if (message instanceof Message.Digests digests) {
            out.write(DIGESTS);
            out.writeInt(digests.version());
            for (Map.Entry<Long, Long> entry : digests.byZxid().entrySet()) {
                writeLongs(out, entry.getKey(), entry.getValue());
            }
        } else {
            out.write(NOTHING);
        }
        return bytes.toByteArray();
    }

    /** Allocates no more than the input is long. */
    static Message decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        try {
            Message message = read(in);
            if (in.available() > 0) {
                throw new IOException("it has bytes left over");
            }
            return message;
        } catch (IOException | IllegalArgumentException e) {
            String cause = e instanceof EOFException ? "it ends early" : e.getMessage();
            throw new IOException("a repair message is malformed: " + cause, e);
        }
    }

    private static Message read(DataInputStream in) throws IOException {
        int kind = in.readUnsignedByte();
        return switch (kind) {
            case ASK_STATUS -> new Message.AskStatus();
            case STATUS ->
                new Message.Status(
                        in.readBoolean(),
                        in.readBoolean(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        readLineage(in));
            case ASK_RECORDS -> new Message.AskRecords(readNatural(in), readNatural(in));
            case RECORDS -> new Message.Records(readRecords(in));
            case ASK_LOAN -> new Message.AskLoan(readNatural(in));
            case LOAN -> readLoan(in);
            case ASK_SNAPSHOT -> new Message.AskSnapshot();
            case SNAPSHOT -> new Message.Snapshot(readOffer(in));
            case ASK_PIECE -> new Message.AskPiece(readOffer(in), readNatural(in));
            case PIECE -> new Message.Piece(ByteBuffer.wrap(in.readAllBytes()));
            case ASK_DIGESTS -> new Message.AskDigests();
            case DIGESTS -> readDigests(in);
            case NOTHING -> new Message.Nothing();
            default -> throw new IOException("its kind, " + kind + ", is unknown");
        };
    }

    private static Lineage readLineage(DataInputStream in) throws IOException {
        return in.available() > 0 ? LineageCodec.decode(ByteBuffer.wrap(in.readAllBytes())) : Lineage.NONE;
    }

    private static void writeLoan(DataOutputStream out, Message.Loan loan) throws IOException {
        writeLongs(out, loan.position().currentEpoch(), loan.position().zxid(), loan.base());
        writeBlock(out, LineageCodec.encode(loan.lineage()));
        writeLongs(out, loan.configurationVersion(), loan.proposedVersion());
        writeBlock(out, loan.proposedConfiguration().getBytes(StandardCharsets.UTF_8));
        out.writeLong(loan.from());
        writeRecords(out, loan.records());
    }

    private static Message readLoan(DataInputStream in) throws IOException {
        return new Message.Loan(
                new Position(readNatural(in), readNatural(in)),
                readNatural(in),
                LineageCodec.decode(ByteBuffer.wrap(readBlock(in))),
                readNatural(in),
                readNatural(in),
                new String(readBlock(in), StandardCharsets.UTF_8),
                readNatural(in),
                readRecords(in));
    }

    private static void writeBlock(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBlock(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > in.available()) {
            throw new EOFException();
        }
        return in.readNBytes(length);
    }

    private static void writeRecords(DataOutputStream out, List<LoggedTxn> records) throws IOException {
        for (LoggedTxn record : records) {
            out.writeLong(record.predecessor());
            writeBlock(out, record.bytes().array());
        }
    }

    private static List<LoggedTxn> readRecords(DataInputStream in) throws IOException {
        List<LoggedTxn> records = new ArrayList<>();
        while (in.available() > 0) {
            long predecessor = in.readLong();
            LoggedTxn record = LoggedTxn.of(predecessor, readBlock(in));
            if (predecessor >= record.zxid()) {
                throw new IOException("a record does not come after its predecessor");
            }
            records.add(record);
        }
        return records;
    }

    private static Message readDigests(DataInputStream in) throws IOException {
        int version = in.readInt();
        NavigableMap<Long, Long> byZxid = new TreeMap<>();
        while (in.available() > 0) {
            byZxid.put(in.readLong(), in.readLong());
        }
        return new Message.Digests(version, byZxid);
    }

    private static void writeOffer(DataOutputStream out, SnapshotOffer offer) throws IOException {
        out.writeUTF(offer.name());
        writeLongs(out, offer.end(), offer.sizeBytes());
    }

    private static SnapshotOffer readOffer(DataInputStream in) throws IOException {
        return new SnapshotOffer(in.readUTF(), readNatural(in), readNatural(in));
    }

    private static long readNatural(DataInputStream in) throws IOException {
        long value = in.readLong();
        if (value < 0) {
            throw new IOException("a zxid or size is negative");
        }
        return value;
    }

    private static void writeLongs(DataOutputStream out, long... values) throws IOException {
        for (long value : values) {
            out.writeLong(value);
        }
    }
}
