package dev.orca.tree;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Gives equal ACLs one id, and frees it with its last user. Each version has its own table, so an id can be reused. */
final class AclPool {
    private final Map<Acl, Use> uses = new HashMap<>();
    private final Deque<Integer> freeIds = new ArrayDeque<>();
    private AclTable table = AclTable.EMPTY;

    private static final class Use {
        final int id;
        long users;

        Use(int id) {
            this.id = id;
        }
    }

    AclTable table() {
        return table;
    }

    int size() {
        return uses.size();
    }

    int acquire(Acl acl, long burst) {
        Use use = uses.get(acl);
        if (use == null) {
            use = new Use(freeIds.isEmpty() ? uses.size() : freeIds.pop());
            uses.put(acl, use);
            table = table.with(use.id, acl, burst);
        }
        use.users++;
        return use.id;
    }

    void release(int id, long burst) {
        Acl acl = table.get(id);
        Use use = uses.get(acl);
        if (use == null || use.id != id) {
            throw new DamagedTreeException("an ACL");
        }
        if (--use.users == 0) {
            uses.remove(acl);
            freeIds.push(id);
            table = table.with(id, null, burst);
        }
    }
}
