package dev.orca.simulator.disk;

import dev.orca.simulator.story.Dice;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** What happens to a volume behind its server's back. */
public record Harm(Volume volume) {
    private static final int SNAPSHOTS_KEPT = 3;

    /** Spoils one file of that kind. Returns what it did, if there is such a file. */
    public Optional<String> damage(String kind) {
        // Damage to the last second of the log before a power cut passes for a torn write. Here that second is over.
        if (volume.folder(Volume.SIDE).cached().get("flushed") instanceof StoredFile flushed) {
            flushed.force();
        }
        Dice dice = volume.dice();
        boolean sideFile = kind.equals("side-file");
        Folder folder = volume.folder(sideFile && dice.percent(80) ? Volume.SIDE : volume.logs());
        List<String> names = folder.forced().keySet().stream()
                .filter(name -> sideFile ? !name.contains(".") : name.startsWith(kind + "."))
                .filter(folder.cached()::containsKey)
                .sorted()
                .toList();
        if (names.isEmpty()) {
            return Optional.empty();
        }
        String name = dice.percent(50) ? names.get(names.size() - 1) : dice.oneOf(names);
        volume.changed();
        if (dice.percent(15)) {
            folder.without(name);
            return Optional.of("deleted " + name);
        }
        StoredFile file = (StoredFile) Objects.requireNonNull(folder.forced().get(name));
        int used = file.forced().length;
        if (kind.equals("log")) {
            used = Math.min(used, Survivals.endOfRecords(ByteBuffer.wrap(file.forced())));
        }
        return used == 0 ? Optional.empty() : Optional.of(spoil(file, used, dice) + " of " + name);
    }

    private static String spoil(StoredFile file, int used, Dice dice) {
        int at = dice.between(0, used - 1);
        int how = dice.between(0, 5);
        int end = Math.min(used, at + dice.between(1, 600));
        file.spoil(bytes -> {
            if (how == 0) {
                return Arrays.copyOf(bytes, at);
            } else if (how == 1) {
                Arrays.fill(bytes, at, end, (byte) 0);
            } else {
                bytes[at] = (byte) (bytes[at] ^ (1 << dice.between(0, 7)));
            }
            return bytes;
        });
        return (how == 0
                        ? "cut off all from byte "
                        : how == 1 ? "zeroed " + (end - at) + " from byte " : "flipped byte ")
                + at;
    }

    public void wipe() {
        volume.replaceData(new Folder());
    }

    public void loseSideFiles() {
        volume.data().without(Volume.SIDE);
        volume.changed();
    }

    public void loseLineage() {
        List.of("lineage", "durable").forEach(volume.folder(Volume.SIDE)::without);
        volume.changed();
    }

    /** Returns what puts the volume back as it is now. */
    public Runnable backUp() {
        Folder copy = volume.data().copy();
        return () -> volume.replaceData(copy);
    }

    /** As ZooKeeper's purge: keeps three snapshots, and the log from the oldest of them on. */
    public void purge() {
        Folder folder = volume.folder(volume.logs());
        NavigableMap<Long, String> snapshots = byZxid(folder, "snapshot.");
        NavigableMap<Long, String> logs = byZxid(folder, "log.");
        while (snapshots.size() > SNAPSHOTS_KEPT) {
            folder.without(Objects.requireNonNull(snapshots.pollFirstEntry()).getValue());
        }
        Long firstNeeded = snapshots.isEmpty() ? null : logs.floorKey(snapshots.firstKey());
        if (firstNeeded != null) {
            logs.headMap(firstNeeded).values().forEach(folder::without);
        }
    }

    private static NavigableMap<Long, String> byZxid(Folder folder, String prefix) {
        NavigableMap<Long, String> names = new TreeMap<>();
        folder.cached().keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .forEach(name -> names.put(Survivals.zxidIn(name), name));
        return names;
    }
}
