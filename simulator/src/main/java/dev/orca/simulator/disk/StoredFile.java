package dev.orca.simulator.disk;

import dev.orca.simulator.story.Dice;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** A file's bytes in the page cache, and on the disk. */
final class StoredFile extends Inode {
    private static final int SECTOR_BYTES = 512;
    private static final byte[] EMPTY = {};

    /** Exactly as long as the file, so that it can be mapped. */
    private byte[] cached = EMPTY;

    private byte[] forced = EMPTY;

    byte[] cached() {
        return cached;
    }

    /** The array is replaced, and never changed. */
    byte[] forced() {
        return forced;
    }

    void write(ByteBuffer bytes, int offset) {
        int length = bytes.remaining();
        if (offset + length > cached.length) {
            resize(offset + length);
        }
        bytes.get(cached, offset, length);
    }

    void resize(int length) {
        cached = Arrays.copyOf(cached, length);
    }

    void force() {
        forced = cached.clone();
    }

    /** As Linux may after a failed fsync. */
    void dropCache() {
        cached = Arrays.copyOf(forced, cached.length);
    }

    /** Changes the disk under the cache. A mapping sees the change if the length stays. */
    void spoil(UnaryOperator<byte[]> change) {
        byte[] spoilt = change.apply(forced.clone());
        if (spoilt.length < forced.length) {
            resize(Math.min(cached.length, spoilt.length));
        }
        for (int i = 0; i < Math.min(spoilt.length, cached.length); i++) {
            cached[i] = spoilt[i] == forced[i] ? cached[i] : spoilt[i];
        }
        forced = spoilt;
    }

    @Override
    boolean losePower(Dice dice) {
        int luck = Arrays.equals(cached, forced) ? 0 : dice.between(0, 9);
        byte[] left = luck < 5 ? forced : luck < 6 ? cached : torn(dice, luck < 8);
        boolean torn = !Arrays.equals(left, forced) && !Arrays.equals(left, cached);
        forced = left.clone();
        cached = left.clone();
        return torn;
    }

    private byte[] torn(Dice dice, boolean inOrder) {
        byte[] left = Arrays.copyOf(forced, dice.percent(70) ? cached.length : forced.length);
        int length = Math.min(left.length, cached.length);
        if (cached.length < SECTOR_BYTES) {
            // No disk should tear a sector, but small files are made to survive that too.
            System.arraycopy(cached, 0, left, 0, dice.between(0, length));
            return left;
        }
        boolean writing = true;
        for (int at = 0; at < length; at += SECTOR_BYTES) {
            int end = Math.min(length, at + SECTOR_BYTES);
            if (!Arrays.equals(left, at, end, cached, at, end)) {
                writing = (writing || !inOrder) && dice.percent(60);
                System.arraycopy(writing ? cached : left, at, left, at, end - at);
            }
        }
        return left;
    }

    @Override
    StoredFile copy() {
        StoredFile copy = new StoredFile();
        copy.cached = cached.clone();
        copy.force();
        return copy;
    }
}
