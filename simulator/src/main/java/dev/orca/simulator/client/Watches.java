package dev.orca.simulator.client;

import dev.orca.simulator.check.Model;
import dev.orca.simulator.check.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetChildren2Request;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.SetWatches;
import org.apache.zookeeper.proto.WatcherEvent;
import org.jspecify.annotations.Nullable;

/** One session's watches, each with the znode as its client last saw it. */
final class Watches {
    static final String HIDDEN = "/b";

    private record Watch(
            String path, boolean onChildren, @Nullable Stat seen, boolean checked) {
        boolean isOutdatedBy(@Nullable Stat now) {
            if (seen == null || now == null) {
                return !Objects.equals(seen, now);
            }
            return onChildren ? seen.getPzxid() != now.getPzxid() : seen.getMzxid() != now.getMzxid();
        }
    }

    private final List<Watch> watches = new ArrayList<>();
    private final boolean mayHide;

    Watches(boolean mayHide) {
        this.mayHide = mayHide;
    }

    /** Takes the watch that a reply has set, if any. */
    void answered(Operation read, Code code, Model tree) {
        Record request = read.request();
        boolean onChildren = request instanceof GetChildren2Request listing && listing.getWatch();
        boolean exists = request instanceof ExistsRequest asked && asked.getWatch();
        boolean onData = exists || (request instanceof GetDataRequest asked && asked.getWatch());
        if ((onData || onChildren) && (code == Code.OK || (exists && code == Code.NONODE))) {
            watches.add(new Watch(
                    read.path(),
                    onChildren,
                    tree.stat(read.path()),
                    !(mayHide && read.path().equals(HIDDEN))));
        }
    }

    void fired(WatcherEvent event) {
        EventType type = EventType.fromInt(event.getType());
        watches.removeIf(watch -> watch.path().equals(event.getPath())
                && (type == EventType.NodeDeleted || watch.onChildren() == (type == EventType.NodeChildrenChanged)));
    }

    /** A reply was made from this tree, so each event for a change in it must have come before. */
    Optional<String> lost(Model tree) {
        for (Watch watch : watches) {
            if (watch.checked() && watch.isOutdatedBy(tree.stat(watch.path()))) {
                return Optional.of((watch.onChildren() ? "the children of " : "") + watch.path());
            }
        }
        return Optional.empty();
    }

    /** @param sound false if the next server may have another history */
    Optional<Operation> renewal(long lastZxid, boolean sound) {
        if (watches.isEmpty()) {
            return Optional.empty();
        }
        watches.replaceAll(
                watch -> new Watch(watch.path(), watch.onChildren(), watch.seen(), watch.checked() && sound));
        SetWatches renewal = new SetWatches(
                lastZxid,
                paths(watch -> !watch.onChildren() && watch.seen() != null),
                paths(watch -> watch.seen() == null),
                paths(Watch::onChildren));
        return Optional.of(new Operation(OpCode.setWatches, "", renewal, false));
    }

    private List<String> paths(Predicate<Watch> kind) {
        return watches.stream().filter(kind).map(Watch::path).distinct().toList();
    }
}
