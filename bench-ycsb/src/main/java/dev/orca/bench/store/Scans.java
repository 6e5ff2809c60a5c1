package dev.orca.bench.store;

import dev.orca.bench.store.Store.ScanReply;
import dev.orca.client.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;
import site.ycsb.Status;

/** One session's scans: queries until a server turns out not to know them, and from then on listings and reads. */
final class Scans {
    private static final int MAX_PAGE = 10_000;
    private static final int REPLY_BYTES = 1 << 20;

    /** A result's header and stat in a {@code multiRead}. */
    private static final int RESULT_BYTES = 100;

    private final ZooKeeper zooKeeper;
    private final Map<String, Listing> listings = new ConcurrentHashMap<>();
    private volatile boolean queries = true;

    /** Of the values that the event thread has read, or -1. */
    private int largestValue = -1;

    Scans(ZooKeeper zooKeeper) {
        this.zooKeeper = zooKeeper;
    }

    /** @param folder empty for the root */
    void start(String folder, String first, int count, ScanReply reply) {
        Scan scan = new Scan(folder, first, count, reply);
        if (queries && count > 0) {
            scan.query(justBefore(first));
        } else {
            scan.list();
        }
    }

    static String pathOf(String folder) {
        return folder.isEmpty() ? "/" : folder;
    }

    /** A query starts after its cursor, and a scan at its key. No name has U+FFFF, so none lies between the two. */
    private static String justBefore(String name) {
        int last = name.length() - 1;
        return last < 0 ? "" : name.substring(0, last) + (char) (name.charAt(last) - 1) + Character.MAX_VALUE;
    }

    private final class Scan {
        private final String folder;
        private final String first;
        private final int count;
        private final ScanReply reply;
        private final SortedMap<String, byte[]> records = new TreeMap<>();
        private final List<String> unread = new ArrayList<>();

        Scan(String folder, String first, int count, ScanReply reply) {
            this.folder = folder;
            this.first = first;
            this.count = count;
            this.reply = reply;
        }

        void query(String after) {
            Query query = Query.childrenOf(pathOf(folder))
                    .after(after)
                    .pageSize(Math.min(MAX_PAGE, missing()))
                    .withData();
            zooKeeper.getData(
                    query.toString(),
                    false,
                    (code, path, context, data, stat) -> {
                        if (code == Code.OK.intValue()) {
                            take(QueryPage.parse(data));
                        } else if (code == Code.NONODE.intValue()) {
                            queries = false;
                            start(folder, first, count, reply);
                        } else {
                            reply.accept(ZooKeeperStore.status(code), records);
                        }
                    },
                    null);
        }

        private void take(QueryPage page) {
            List<QueryPage.Child> children = page.children();
            if (children == null) {
                String code = String.valueOf(page.code());
                reply.accept(
                        code.equals("NoParent") ? Status.NOT_FOUND : new Status(code, "The query failed."), records);
                return;
            }
            for (QueryPage.Child child : children) {
                if (child.dataTooLarge()) {
                    unread.add(child.name());
                } else if (isRecord(child.name())) {
                    records.put(child.name(), Objects.requireNonNullElse(child.data(), new byte[0]));
                }
            }
            String next = page.next();
            if (next != null && missing() > 0) {
                query(next);
            } else {
                read(unread);
            }
        }

        void list() {
            listings.computeIfAbsent(pathOf(folder), parent -> new Listing(zooKeeper, parent))
                    .get((status, names) -> {
                        if (status.isOk()) {
                            read(least(names));
                        } else {
                            reply.accept(status, records);
                        }
                    });
        }

        /** Far cheaper than sorting them all. */
        private List<String> least(List<String> names) {
            PriorityQueue<String> least = new PriorityQueue<>(Comparator.reverseOrder());
            for (String name : names) {
                if (name.compareTo(first) >= 0 && isRecord(name)) {
                    if (least.size() < count) {
                        least.add(name);
                    } else if (!least.isEmpty() && name.compareTo(least.element()) < 0) {
                        least.remove();
                        least.add(name);
                    }
                }
            }
            return List.copyOf(least);
        }

        private void read(List<String> names) {
            int perRequest = largestValue < 0 ? 1 : Math.max(1, REPLY_BYTES / (largestValue + RESULT_BYTES));
            new Reads(zooKeeper, folder, this::keep, status -> reply.accept(status, records)).send(names, perRequest);
        }

        private void keep(String name, byte[] value) {
            largestValue = Math.max(largestValue, value.length);
            records.put(name, value);
        }

        private int missing() {
            return count - records.size() - unread.size();
        }

        private boolean isRecord(String name) {
            return !(folder.isEmpty() && name.equals("zookeeper"));
        }
    }
}
