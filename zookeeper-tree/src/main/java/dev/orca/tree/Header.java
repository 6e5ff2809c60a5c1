package dev.orca.tree;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The payload of a znode's cell, whose key is the name. A small value follows it, at the cell's end. Numbers take as
 * few bytes as they need, and zxids and times count from those of the creation.
 *
 * @param valueLength {@link #NULL_VALUE}, or the number of bytes
 * @param zooKeeperCrc the znode's term in ZooKeeper's digest
 */
record Header(StoredStat stat, int aclId, int childCount, int valueLength, int valueCrc, int zooKeeperCrc) {
    static final int NULL_VALUE = -1;
    /** A larger value has its own array, which replies share and which a change of the stat does not copy. */
    static final int MAX_INLINE_BYTES = 256;

    /** The entry's cell must have been verified. */
    static Header of(Object entry) {
        byte[] cell = Branch.cell(entry);
        int at = Cell.keyEnd(cell);
        Numbers in = new Numbers(cell, at + 2 * Integer.BYTES);
        long czxid = in.get();
        long ctime = in.get();
        StoredStat stat = new StoredStat(
                czxid,
                czxid + in.get(),
                ctime,
                ctime + in.get(),
                (int) in.get(),
                (int) in.get(),
                (int) in.get(),
                in.get(),
                czxid + in.get());
        return new Header(
                stat,
                (int) in.get(),
                (int) in.get(),
                (int) in.get(),
                Cell.getInt(cell, at),
                Cell.getInt(cell, at + Integer.BYTES));
    }

    int valueBytes() {
        return Math.max(0, valueLength);
    }

    boolean isInline() {
        return valueLength <= MAX_INLINE_BYTES;
    }

    byte[] toCell(NodePath path, byte @Nullable [] value) {
        return toCell(path.bytes(), path.nameStart(), path.length(), value);
    }

    /** Keeps the name and the value of a verified cell. */
    byte[] toCellLike(byte[] old) {
        return toCell(old, Cell.keyStart(old), Cell.keyEnd(old), old);
    }

    private byte[] toCell(byte[] name, int from, int to, byte @Nullable [] endsInValue) {
        int inlineBytes = isInline() ? valueBytes() : 0;
        int headerBytes = putNumbers(new Numbers(Numbers.NOWHERE, 2 * Integer.BYTES));
        byte[] cell = Cell.open(name, from, to, headerBytes + inlineBytes);
        int at = Cell.keyEnd(cell);
        Cell.putInt(cell, at, valueCrc);
        Cell.putInt(cell, at + Integer.BYTES, zooKeeperCrc);
        int valueAt = putNumbers(new Numbers(cell, at + 2 * Integer.BYTES));
        if (endsInValue != null) {
            System.arraycopy(endsInValue, endsInValue.length - inlineBytes, cell, valueAt, inlineBytes);
        }
        return Cell.seal(cell);
    }

    private int putNumbers(Numbers out) {
        out.put(stat.czxid());
        out.put(stat.ctime());
        out.put(stat.mzxid() - stat.czxid());
        out.put(stat.mtime() - stat.ctime());
        out.put(stat.version());
        out.put(stat.cversion());
        out.put(stat.aversion());
        out.put(stat.owner());
        out.put(stat.pzxid() - stat.czxid());
        out.put(aclId);
        out.put(childCount);
        out.put(valueLength);
        return out.at;
    }

    /** The value in the verified cell, or else the large one once it has passed its check. */
    byte @Nullable [] value(byte[] cell, byte @Nullable [] largeValue) {
        if (valueLength == NULL_VALUE) {
            return null;
        }
        if (isInline()) {
            return Arrays.copyOfRange(cell, cell.length - valueLength, cell.length);
        }
        if (largeValue == null || Cell.crc(largeValue, 0, largeValue.length) != valueCrc) {
            throw new DamagedTreeException("the value of '" + Cell.keyText(cell, 0) + "'");
        }
        return largeValue;
    }

    /** Seven bits a byte, with the sign in the lowest. */
    private static final class Numbers {
        /** Writing here only counts the bytes. */
        static final byte[] NOWHERE = new byte[0];

        private final byte[] bytes;
        private int at;

        Numbers(byte[] bytes, int at) {
            this.bytes = bytes;
            this.at = at;
        }

        void put(long number) {
            long rest = (number << 1) ^ (number >> 63);
            if (bytes.length == 0) {
                at += (Long.SIZE + 6 - Long.numberOfLeadingZeros(rest | 1)) / 7;
                return;
            }
            for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
                bytes[at++] = (byte) (rest | 0x80);
            }
            bytes[at++] = (byte) rest;
        }

        long get() {
            long bits = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = bytes[at++];
                bits |= (next & 0x7fL) << shift;
                if (next >= 0) {
                    return (bits >>> 1) ^ -(bits & 1);
                }
            }
        }
    }
}
