package dev.orca.core.schedule;

import dev.orca.cad.Footprint;
import dev.orca.cad.LostRanges;
import dev.orca.core.Commit;
import dev.orca.core.Database;
import dev.orca.core.Entry;
import dev.orca.core.Proposal;
import dev.orca.core.Version;
import dev.orca.core.Write;
import dev.orca.core.wire.Packet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A database of counters, each of which a write sets. */
final class Counters implements Database {
    private static final int RECENT = 8;

    record Values(long zxid, Map<String, Long> byKey) implements Version {}

    int sessionsMoved;

    record Done() implements Commit {}

    /** The epoch's opening has no key. */
    final class Change implements Proposal {
        private final ByteBuffer bytes;

        Change(byte[] bytes) {
            this.bytes = ByteBuffer.wrap(bytes);
        }

        @Override
        public long zxid() {
            return bytes.getLong(0);
        }

        @Override
        public long session() {
            return bytes.getLong(8);
        }

        @Override
        public int tag() {
            return bytes.getInt(16);
        }

        @Override
        public byte[] bytes() {
            return bytes.array();
        }

        @Override
        public boolean closesSession() {
            return false;
        }

        @Override
        public Footprint footprint() {
            return Footprint.of(keyOf(session()));
        }

        @Override
        public byte[] configuration() {
            return null;
        }

        @Override
        public Commit apply(boolean awaited) {
            values.put(keyOf(session()), bytes.getLong(20));
            lastZxid = zxid();
            recent.add(this);
            if (recent.size() > RECENT) {
                recent.remove(0);
            }
            return new Done();
        }
    }

    /** Sets the counter of its session. */
    class Setting implements Write {
        private final long session;
        private final int tag;
        private final long value;

        Setting(long session, int tag, long value) {
            this.session = session;
            this.tag = tag;
            this.value = value;
        }

        @Override
        public long session() {
            return session;
        }

        @Override
        public boolean reconfigures() {
            return false;
        }

        @Override
        public boolean opensSession() {
            return false;
        }

        @Override
        public boolean closesSession() {
            return false;
        }

        @Override
        public boolean isAbandoned() {
            return false;
        }

        @Override
        public Packet forwarded(int asTag, boolean moved) {
            ByteBuffer data = ByteBuffer.allocate(24)
                    .putLong(session)
                    .putInt(asTag)
                    .putInt(0)
                    .putLong(value);
            return Packet.of(Packet.REQUEST, -1, data.array());
        }

        @Override
        public void disown() {
            throw new AssertionError("no session moves here");
        }

        @Override
        public Proposal prepare(long lastProposed) {
            return change(lastProposed + 1, session, tag, value);
        }

        @Override
        public boolean needsDurability(Proposal proposal) {
            return false;
        }
    }

    private final Map<String, Long> values = new TreeMap<>();
    private final List<Entry> recent = new ArrayList<>();
    private long lastZxid;

    static String keyOf(long session) {
        return "/" + session;
    }

    private Change change(long zxid, long session, int tag, long value) {
        return new Change(ByteBuffer.allocate(100)
                .putLong(zxid)
                .putLong(session)
                .putInt(tag)
                .putLong(value)
                .array());
    }

    void load(Values snapshot) {
        values.clear();
        values.putAll(snapshot.byKey());
        recent.clear();
        lastZxid = snapshot.zxid();
    }

    @Override
    public long lastZxid() {
        return lastZxid;
    }

    @Override
    public Values version() {
        return new Values(lastZxid, Map.copyOf(values));
    }

    @Override
    public List<Entry> recent() {
        return List.copyOf(recent);
    }

    @Override
    public LostRanges lostRanges() {
        return LostRanges.NONE;
    }

    @Override
    public Proposal parseProposal(byte[] transaction) {
        return new Change(transaction);
    }

    @Override
    public Write parseWrite(Packet request, Object owner) {
        ByteBuffer data = ByteBuffer.wrap(request.data());
        return new Setting(data.getLong(0), data.getInt(8), data.getLong(16));
    }

    @Override
    public Proposal openEpoch(long epochStart, long applied) {
        return change(epochStart + 1, 0, 0, epochStart);
    }

    @Override
    public List<Write> expireAllSessions() {
        return List.of();
    }

    @Override
    public void renewSession(long session, int timeoutMillis) {}

    @Override
    public boolean moveSession(long session, int timeoutMillis, Object learner) {
        sessionsMoved++;
        return true;
    }

    @Override
    public boolean keepSession(long session, Object learner) {
        return true;
    }

    @Override
    public Map<Long, Integer> takeActiveSessions() {
        return Map.of();
    }
}
