package dev.orca.faults.schedule;

import dev.orca.faults.Names;
import java.util.List;

/** Whom a fault strikes. Roles are resolved when the step begins. */
public sealed interface Victims {
    /** The live servers that are meant, given the leader, or 0 if there is none. */
    List<Integer> among(List<Integer> live, int leader);

    String text();

    /** Servers by number. */
    record Numbered(List<Integer> servers) implements Victims {
        @Override
        public List<Integer> among(List<Integer> live, int leader) {
            return servers;
        }

        @Override
        public String text() {
            return Step.digits(servers);
        }
    }

    /** Servers by what they do. With no leader, the highest live server stands in for it. */
    enum Role implements Victims {
        LEADER,
        FOLLOWER,
        ALL;

        @Override
        public List<Integer> among(List<Integer> live, int leader) {
            if (this == ALL || live.isEmpty()) {
                return live;
            }
            int head = live.contains(leader) ? leader : live.get(live.size() - 1);
            return this == LEADER
                    ? List.of(head)
                    : live.stream().filter(server -> server != head).limit(1).toList();
        }

        @Override
        public String text() {
            return Names.of(this);
        }
    }
}
