package dev.orca.bench.store;

import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;
import site.ycsb.Status;

/** Reads many children with all requests in flight at once, and skips those that are gone. Owned by the event thread. */
final class Reads {
    private final ZooKeeper zooKeeper;
    private final String folder;
    private final BiConsumer<String, byte[]> each;
    private final Consumer<Status> whenOver;
    private Status outcome = Status.OK;
    private int unanswered;

    Reads(ZooKeeper zooKeeper, String folder, BiConsumer<String, byte[]> each, Consumer<Status> whenOver) {
        this.zooKeeper = zooKeeper;
        this.folder = folder;
        this.each = each;
        this.whenOver = whenOver;
    }

    /** @param perRequest 1 for {@code getData}, or more for {@code multiRead} */
    void send(List<String> names, int perRequest) {
        unanswered = names.size();
        if (names.isEmpty()) {
            whenOver.accept(outcome);
        }
        for (int from = 0; from < names.size(); from += perRequest) {
            if (perRequest == 1) {
                String name = names.get(from);
                zooKeeper.getData(
                        folder + "/" + name, false, (code, path, context, data, stat) -> take(name, code, data), null);
            } else {
                sendTogether(names.subList(from, Math.min(names.size(), from + perRequest)));
            }
        }
    }

    private void sendTogether(List<String> names) {
        List<Op> reads =
                names.stream().map(name -> Op.getData(folder + "/" + name)).toList();
        zooKeeper.multi(
                reads,
                (code, path, context, results) -> {
                    for (int i = 0; i < names.size(); i++) {
                        OpResult result = results == null ? null : results.get(i);
                        if (result instanceof OpResult.GetDataResult read) {
                            take(names.get(i), Code.OK.intValue(), read.getData());
                        } else {
                            take(names.get(i), result instanceof OpResult.ErrorResult e ? e.getErr() : code, null);
                        }
                    }
                },
                null);
    }

    private void take(String name, int code, byte @Nullable [] value) {
        if (code == Code.OK.intValue()) {
            each.accept(name, Objects.requireNonNullElse(value, new byte[0]));
        } else if (code != Code.NONODE.intValue()) {
            outcome = ZooKeeperStore.status(code);
        }
        if (--unanswered == 0) {
            whenOver.accept(outcome);
        }
    }
}
