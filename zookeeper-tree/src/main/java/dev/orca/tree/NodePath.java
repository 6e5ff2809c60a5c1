package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A path in UTF-8, at the start of an array that its ancestors share. The root is empty. */
final class NodePath {
    static final NodePath ROOT = new NodePath(new byte[0], 0);

    private final byte[] bytes;
    private final int length;

    NodePath(byte[] bytes, int length) {
        this.bytes = bytes;
        this.length = length;
    }

    /** Takes any text. ZooKeeper knows the root both as "/" and as "". */
    static NodePath of(String path) {
        if (path.equals("/")) {
            return ROOT;
        }
        byte[] bytes = path.getBytes(UTF_8);
        return new NodePath(bytes, bytes.length);
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    boolean isAbsolute() {
        return length == 0 || bytes[0] == '/';
    }

    /** Whether this could be the path of some znode's child. */
    boolean hasName() {
        return isAbsolute() && nameStart() < length;
    }

    int nameStart() {
        int at = length;
        while (at > 0 && bytes[at - 1] != '/') {
            at--;
        }
        return at;
    }

    /** The end of the name that follows the slash at this place. */
    int nameEnd(int slash) {
        int at = slash + 1;
        while (at < length && bytes[at] != '/') {
            at++;
        }
        return at;
    }

    NodePath parent() {
        return new NodePath(bytes, nameStart() - 1);
    }

    boolean startsWith(NodePath start) {
        return length >= start.length && Arrays.equals(bytes, 0, start.length, start.bytes, 0, start.length);
    }

    boolean endsWith(NodePath end) {
        return length >= end.length && Arrays.equals(bytes, length - end.length, length, end.bytes, 0, end.length);
    }

    boolean isBelow(NodePath ancestor) {
        return length > ancestor.length && bytes[ancestor.length] == '/' && startsWith(ancestor);
    }

    boolean isSame(NodePath other) {
        return length == other.length && startsWith(other);
    }

    /** The entry at this path, verified. */
    @Nullable
    Object findIn(Object root) {
        if (!isAbsolute()) {
            return null;
        }
        if (length == 0) {
            Cell.verify(Branch.cell(root));
        }
        Object entry = root;
        for (int slash = 0; entry != null && slash < length; ) {
            int end = nameEnd(slash);
            entry = Branch.children(entry).find(bytes, slash + 1, end);
            slash = end;
        }
        return entry;
    }

    /** As Java counts a string's length. */
    int chars() {
        return charsFrom(0);
    }

    int nameChars() {
        return charsFrom(nameStart());
    }

    private int charsFrom(int start) {
        for (int i = start; i < length; i++) {
            if (bytes[i] < 0) {
                return new String(bytes, start, length - start, UTF_8).length();
            }
        }
        return length - start;
    }

    @Override
    public String toString() {
        return new String(bytes, 0, length, UTF_8);
    }
}
