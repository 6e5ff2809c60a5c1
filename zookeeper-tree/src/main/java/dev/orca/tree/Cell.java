package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * A byte array that never changes: a checksum of the rest, the length of a key, the key, and a payload. An object with
 * fields for these would cost more than a typical znode's value.
 */
final class Cell {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final int LENGTH_AT = Integer.BYTES;
    private static final int SHORT_KEY_AT = LENGTH_AT + 1;
    private static final int LONG_KEY_AT = SHORT_KEY_AT + Integer.BYTES;
    /** In place of the length: it follows as an int. */
    private static final int LONG_KEY = 0xff;

    private Cell() {}

    /** A cell whose payload the caller fills in before it calls {@link #seal}. */
    static byte[] open(byte[] key, int from, int to, int payloadBytes) {
        int length = to - from;
        int keyAt = length < LONG_KEY ? SHORT_KEY_AT : LONG_KEY_AT;
        byte[] cell = new byte[keyAt + length + payloadBytes];
        cell[LENGTH_AT] = (byte) Math.min(length, LONG_KEY);
        if (length >= LONG_KEY) {
            putInt(cell, SHORT_KEY_AT, length);
        }
        System.arraycopy(key, from, cell, keyAt, length);
        return cell;
    }

    static byte[] seal(byte[] cell) {
        putInt(cell, 0, crc(cell, LENGTH_AT, cell.length));
        return cell;
    }

    static byte[] verify(byte[] cell) {
        if (checksum(cell) != crc(cell, LENGTH_AT, cell.length)) {
            throw new DamagedTreeException("a record");
        }
        return cell;
    }

    static int checksum(byte[] cell) {
        return getInt(cell, 0);
    }

    static int keyStart(byte[] cell) {
        return cell[LENGTH_AT] == (byte) LONG_KEY ? LONG_KEY_AT : SHORT_KEY_AT;
    }

    /** Also where the payload starts. A search calls this on cells that it has not verified. */
    static int keyEnd(byte[] cell) {
        int length = cell[LENGTH_AT] & 0xff;
        int start = keyStart(cell);
        if (length == LONG_KEY && cell.length >= LONG_KEY_AT) {
            length = getInt(cell, SHORT_KEY_AT);
        }
        if (length < 0 || length > cell.length - start) {
            throw new DamagedTreeException("the length of a name");
        }
        return start + length;
    }

    static String keyText(byte[] cell, int skippedBytes) {
        int start = keyStart(cell) + skippedBytes;
        return new String(cell, start, keyEnd(cell) - start, UTF_8);
    }

    static int compare(byte[] cell, byte[] key, int from, int to) {
        return Arrays.compareUnsigned(cell, keyStart(cell), keyEnd(cell), key, from, to);
    }

    static int compare(byte[] cell, byte[] other) {
        return compare(cell, other, keyStart(other), keyEnd(other));
    }

    /** The shortest key above the one and not above the other. */
    static byte[] between(byte[] lower, byte[] upper) {
        int start = keyStart(verify(upper));
        int shared = Arrays.mismatch(verify(lower), keyStart(lower), keyEnd(lower), upper, start, keyEnd(upper));
        return seal(open(upper, start, start + shared + 1, 0));
    }

    static int crc(byte[] bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, to - from);
        return (int) crc.getValue();
    }

    static int getInt(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    static void putInt(byte[] bytes, int at, int value) {
        INT.set(bytes, at, value);
    }
}
