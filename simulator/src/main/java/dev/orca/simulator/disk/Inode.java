package dev.orca.simulator.disk;

import dev.orca.simulator.story.Dice;

/** A file, or a folder. */
abstract sealed class Inode permits StoredFile, Folder {
    /** Keeps what was forced, and some of the rest. Returns whether it has kept only a part of a write. */
    abstract boolean losePower(Dice dice);

    /** As it is now, and all of it forced. */
    abstract Inode copy();
}
