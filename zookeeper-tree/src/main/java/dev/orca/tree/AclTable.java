package dev.orca.tree;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ACLs in use, by the ids that cells hold. It is in chunks, so that a new ACL does not copy the whole table. */
final class AclTable {
    static final AclTable EMPTY = new AclTable(-1, new Chunk[0]);
    private static final int CHUNK_SIZE = 512;

    private final long burst;
    private final Chunk[] chunks;

    private static final class Chunk {
        final long burst;
        final @Nullable Acl[] acls;

        Chunk(long burst, @Nullable Acl[] acls) {
            this.burst = burst;
            this.acls = acls;
        }
    }

    private AclTable(long burst, Chunk[] chunks) {
        this.burst = burst;
        this.chunks = chunks;
    }

    Acl get(int id) {
        Acl acl = chunks[id / CHUNK_SIZE].acls[id % CHUNK_SIZE];
        if (acl == null) {
            throw new DamagedTreeException("the table of ACLs");
        }
        return acl;
    }

    Map<Integer, Acl> byId() {
        Map<Integer, Acl> all = new LinkedHashMap<>();
        for (int id = 0; id < chunks.length * CHUNK_SIZE; id++) {
            Acl acl = chunks[id / CHUNK_SIZE].acls[id % CHUNK_SIZE];
            if (acl != null) {
                all.put(id, acl);
            }
        }
        return all;
    }

    /** Ids must come into use in order. A null frees the id. */
    AclTable with(int id, @Nullable Acl acl, long burst) {
        int index = id / CHUNK_SIZE;
        AclTable table = this.burst == burst && index < chunks.length
                ? this
                : new AclTable(burst, Arrays.copyOf(chunks, Math.max(chunks.length, index + 1)));
        if (index == chunks.length) {
            table.chunks[index] = new Chunk(burst, new Acl[CHUNK_SIZE]);
        } else if (chunks[index].burst != burst) {
            table.chunks[index] = new Chunk(burst, chunks[index].acls.clone());
        }
        table.chunks[index].acls[id % CHUNK_SIZE] = acl;
        return table;
    }
}
