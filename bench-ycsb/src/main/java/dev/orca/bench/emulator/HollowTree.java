package dev.orca.bench.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Footprint;
import dev.orca.cad.LostRanges;
import dev.orca.core.Commit;
import dev.orca.core.Database;
import dev.orca.core.Entry;
import dev.orca.core.Proposal;
import dev.orca.core.Version;
import dev.orca.core.Write;
import dev.orca.core.wire.Packet;
import dev.orca.server.link.Handshake;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.jute.InputArchive;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.jspecify.annotations.Nullable;

/** An observer's tree that keeps only its zxid and the number of the {@link Register}'s value. */
final class HollowTree implements Database {
    private static final int TAG_AT = Long.BYTES;
    private static final int ZXID_AT = TAG_AT + Integer.BYTES;
    private static final int TYPE_AT = ZXID_AT + 2 * Long.BYTES;
    private static final int PATH_AT = TYPE_AT + 2 * Integer.BYTES;
    private static final byte[] PATH = Register.PATH.getBytes(UTF_8);
    private static final int VALUE_AT = PATH_AT + PATH.length + Integer.BYTES;
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final Commit NO_RESULT = new Commit() {};

    static final Footprint REGISTER = Footprint.of(Register.PATH);

    private final Register register;
    private final Residents residents;
    private long lastZxid;
    private volatile long value;

    HollowTree(Register register, Residents residents) {
        this.register = register;
        this.residents = residents;
    }

    /** Any thread may ask. */
    long value() {
        return value;
    }

    void readSnapshot(InputArchive in, long zxid) throws IOException {
        DataTree tree = new DataTree();
        Map<Long, Integer> sessions = new HashMap<>();
        SerializeUtils.deserializeSnapshot(tree, in, sessions);
        if (!Handshake.SNAPSHOT_SIGNATURE.equals(in.readString("signature"))) {
            throw new IOException("a snapshot lacks its signature");
        }
        DataNode node = tree.getNode(Register.PATH);
        value = node == null ? 0 : Register.numberOf(ByteBuffer.wrap(node.getData()));
        residents.keepOnly(sessions.keySet());
        lastZxid = zxid;
    }

    /** ZooKeeper's snapshot is written while writes go on, so it can be ahead of the transactions that follow it. */
    void forgetValue() {
        value = 0;
    }

    @Override
    public long lastZxid() {
        return lastZxid;
    }

    @Override
    public Proposal parseProposal(byte[] transaction) {
        return new Unparsed(transaction);
    }

    @Override
    public LostRanges lostRanges() {
        return LostRanges.NONE;
    }

    @Override
    public Map<Long, Integer> takeActiveSessions() {
        return residents.takeRenewals();
    }

    @Override
    public Version version() {
        throw neverLeads();
    }

    @Override
    public List<Entry> recent() {
        throw neverLeads();
    }

    @Override
    public Write parseWrite(Packet request, Object owner) {
        throw neverLeads();
    }

    @Override
    public Proposal openEpoch(long epochStart, long applied) {
        throw neverLeads();
    }

    @Override
    public List<Write> expireAllSessions() {
        throw neverLeads();
    }

    @Override
    public void renewSession(long session, int timeoutMillis) {
        throw neverLeads();
    }

    @Override
    public boolean moveSession(long session, int timeoutMillis, @Nullable Object learner) {
        throw neverLeads();
    }

    @Override
    public boolean keepSession(long session, @Nullable Object learner) {
        throw neverLeads();
    }

    private static IllegalStateException neverLeads() {
        return new IllegalStateException("an observer never leads");
    }

    /** Each field is read where it lies, since every observer gets every transaction. */
    private final class Unparsed implements Proposal {
        private final byte[] bytes;

        Unparsed(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public long zxid() {
            return (long) LONG.get(bytes, ZXID_AT);
        }

        @Override
        public byte[] bytes() {
            return bytes;
        }

        @Override
        public long session() {
            return (long) LONG.get(bytes, 0);
        }

        @Override
        public int tag() {
            return (int) INT.get(bytes, TAG_AT);
        }

        @Override
        public boolean closesSession() {
            return (int) INT.get(bytes, TYPE_AT) == OpCode.closeSession;
        }

        private boolean setsRegister() {
            return (int) INT.get(bytes, TYPE_AT) == OpCode.setData
                    && Arrays.equals(bytes, PATH_AT, PATH_AT + PATH.length, PATH, 0, PATH.length);
        }

        /** Only the register is ever read. */
        @Override
        public Footprint footprint() {
            return setsRegister() ? REGISTER : Footprint.NOTHING;
        }

        @Override
        public byte @Nullable [] configuration() {
            return null;
        }

        @Override
        public Commit apply(boolean awaited) {
            lastZxid = zxid();
            if (closesSession()) {
                residents.ended(session());
            } else if (setsRegister()) {
                int length = (int) INT.get(bytes, VALUE_AT - Integer.BYTES);
                value = register.arrived(
                        ByteBuffer.wrap(bytes, VALUE_AT, length).slice(), value);
            }
            return NO_RESULT;
        }
    }
}
