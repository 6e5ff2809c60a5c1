package dev.orca.tree;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** An index of the open sessions. A key is the id, and the payload is the timeout. */
final class Sessions {
    private Sessions() {}

    static Page with(Page index, long id, int timeoutMillis, long burst) {
        byte[] key = key(id);
        if (index.find(key, 0, key.length) instanceof byte[] old && timeoutMillis(old) == timeoutMillis) {
            return index;
        }
        byte[] cell = Cell.open(key, 0, key.length, Integer.BYTES);
        Cell.putInt(cell, Cell.keyEnd(cell), timeoutMillis);
        return index.with(Cell.seal(cell), burst);
    }

    static Page without(Page index, long id, long burst) {
        byte[] key = key(id);
        return index.find(key, 0, key.length) == null ? index : index.without(key, 0, key.length, burst);
    }

    static Map<Long, Integer> timeouts(Page index) {
        Map<Long, Integer> all = new LinkedHashMap<>();
        for (Cursor cursor = new Cursor(index); cursor.hasNext(); ) {
            byte[] cell = Branch.cell(cursor.next());
            all.put(ByteBuffer.wrap(cell).getLong(Cell.keyStart(cell)), timeoutMillis(cell));
        }
        return all;
    }

    private static int timeoutMillis(byte[] cell) {
        return Cell.getInt(cell, Cell.keyEnd(cell));
    }

    private static byte[] key(long id) {
        byte[] key = new byte[Long.BYTES];
        ByteBuffer.wrap(key).putLong(id);
        return key;
    }
}
