package dev.orca.tree;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An index of the znodes that are not persistent. A key is the lifetime, the session or zero, and the path. */
final class Mortals {
    private static final int PATH_AT = 1 + Long.BYTES;

    private Mortals() {}

    static Page with(Page index, Lifetime lifetime, long owner, NodePath path, long burst) {
        byte[] key = key(lifetime, owner, path);
        if (index.find(key, 0, key.length) != null) {
            return index;
        }
        return index.with(Cell.seal(Cell.open(key, 0, key.length, 0)), burst);
    }

    static Page without(Page index, Lifetime lifetime, long owner, NodePath path, long burst) {
        byte[] key = key(lifetime, owner, path);
        if (index.find(key, 0, key.length) == null) {
            throw new DamagedTreeException("the index entry of " + path);
        }
        return index.without(key, 0, key.length, burst);
    }

    static List<String> paths(Page index, Lifetime lifetime, long owner) {
        byte[] prefix = key(lifetime, owner, NodePath.ROOT);
        List<String> paths = new ArrayList<>();
        for (Cursor cursor = new Cursor(index, prefix); cursor.hasNext(); ) {
            byte[] cell = Branch.cell(cursor.next());
            int start = Cell.keyStart(cell);
            if (!Arrays.equals(cell, start, start + PATH_AT, prefix, 0, PATH_AT)) {
                break;
            }
            paths.add(Cell.keyText(cell, PATH_AT));
        }
        return paths;
    }

    static Map<Long, List<String>> ephemeralsBySession(Page index) {
        Map<Long, List<String>> all = new LinkedHashMap<>();
        for (Cursor cursor = new Cursor(index); cursor.hasNext(); ) {
            byte[] cell = Branch.cell(cursor.next());
            ByteBuffer key = ByteBuffer.wrap(cell).position(Cell.keyStart(cell));
            if (key.get() == tag(Lifetime.EPHEMERAL)) {
                all.computeIfAbsent(key.getLong(), session -> new ArrayList<>()).add(Cell.keyText(cell, PATH_AT));
            }
        }
        return all;
    }

    private static byte[] key(Lifetime lifetime, long owner, NodePath path) {
        byte[] key = new byte[PATH_AT + path.length()];
        ByteBuffer.wrap(key)
                .put(tag(lifetime))
                .putLong(lifetime == Lifetime.EPHEMERAL ? owner : 0)
                .put(path.bytes(), 0, path.length());
        return key;
    }

    private static byte tag(Lifetime lifetime) {
        return switch (lifetime) {
            case PERSISTENT -> 'p';
            case EPHEMERAL -> 'e';
            case CONTAINER -> 'c';
            case TTL -> 't';
        };
    }
}
