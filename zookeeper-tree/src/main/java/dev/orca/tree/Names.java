package dev.orca.tree;

import java.util.Arrays;
import java.util.List;

/** Sorts entries by name. Most of it is a sort of numbers, which touches no cell and needs little compiling at a start. */
final class Names {
    private Names() {}

    static void sort(List<Object> entries) {
        Object[] unsorted = entries.toArray();
        int shared = sharedBytes(unsorted);
        long placeMask = -1L >>> Long.numberOfLeadingZeros(unsorted.length);
        long[] keys = new long[unsorted.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (head(Branch.cell(unsorted[i]), shared) & ~placeMask) | i;
        }
        Arrays.sort(keys);
        int firstEqual = 0;
        for (int i = 0; i < keys.length; i++) {
            entries.set(i, unsorted[(int) (keys[i] & placeMask)]);
            if (i + 1 == keys.length || (keys[i] | placeMask) != (keys[i + 1] | placeMask)) {
                if (firstEqual < i) {
                    entries.subList(firstEqual, i + 1).sort((a, b) -> Cell.compare(Branch.cell(a), Branch.cell(b)));
                }
                firstEqual = i + 1;
            }
        }
    }

    /** How long a start all the names have in common. */
    private static int sharedBytes(Object[] entries) {
        byte[] first = Branch.cell(entries[0]);
        int from = Cell.keyStart(first);
        int shared = Cell.keyEnd(first) - from;
        for (Object entry : entries) {
            byte[] cell = Branch.cell(entry);
            int differs = Arrays.mismatch(first, from, from + shared, cell, Cell.keyStart(cell), Cell.keyEnd(cell));
            shared = differs < 0 ? shared : differs;
        }
        return shared;
    }

    /** The name's next eight bytes, as a number whose signed order is theirs. */
    private static long head(byte[] cell, int skipped) {
        int from = Cell.keyStart(cell) + skipped;
        int end = Cell.keyEnd(cell);
        long head = 0;
        for (int at = from; at < from + Long.BYTES; at++) {
            head = (head << Byte.SIZE) | (at < end ? cell[at] & 0xff : 0);
        }
        return head ^ Long.MIN_VALUE;
    }
}
