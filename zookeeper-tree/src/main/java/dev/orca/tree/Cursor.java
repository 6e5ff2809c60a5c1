package dev.orca.tree;

import java.util.Iterator;
import java.util.NoSuchElementException;

/** The entries of a {@link Page} in order, each with its cell verified. */
final class Cursor implements Iterator<Object> {
    private final Page[] pages;
    /** The slot in use in each page, from the top down. In the bottom page it is the next one to return. */
    private final int[] places;

    private final int bottom;

    Cursor(Page top) {
        this(top, new byte[0]);
    }

    /** Starts at this key, or at the first above it. */
    Cursor(Page top, byte[] key) {
        int height = 1;
        for (Page page = top; !page.isBottom(); page = (Page) page.slot(0)) {
            height++;
        }
        pages = new Page[height];
        places = new int[height];
        bottom = height - 1;
        for (int level = 0; level < height; level++) {
            pages[level] = level == 0 ? top : below(level - 1);
            places[level] = pages[level].verifiedPlace(key, 0, key.length);
        }
    }

    private Page below(int level) {
        return (Page) pages[level].slot(places[level]);
    }

    @Override
    public boolean hasNext() {
        return places[bottom] < pages[bottom].width() || turnPage();
    }

    private boolean turnPage() {
        int level = bottom - 1;
        while (level >= 0 && places[level] == pages[level].width() - 1) {
            level--;
        }
        if (level < 0) {
            return false;
        }
        places[level]++;
        for (; level < bottom; level++) {
            pages[level + 1] = below(level);
            places[level + 1] = 0;
        }
        return true;
    }

    @Override
    public Object next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Object entry = pages[bottom].slot(places[bottom]++);
        Cell.verify(Branch.cell(entry));
        return entry;
    }
}
