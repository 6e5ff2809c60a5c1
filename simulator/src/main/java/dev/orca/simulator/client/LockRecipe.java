package dev.orca.simulator.client;

import dev.orca.simulator.check.Answer;
import dev.orca.simulator.check.Model;
import dev.orca.simulator.check.Operation;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Mark;
import java.util.List;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.jspecify.annotations.Nullable;

/** The usual lock: an ephemeral, sequential child, found again by its prefix after a reconnect. For one session. */
final class LockRecipe {
    private static final String PARENT = "/lock";

    private final Client client;
    private final Requests requests;
    private final String prefix;
    private boolean wanted;
    private boolean waitsForReply;
    private @Nullable String held;
    private long holdNanos;

    LockRecipe(Client client, Requests requests, String prefix) {
        this.client = client;
        this.requests = requests;
        this.prefix = prefix;
    }

    void take(long nanos) {
        if (!wanted && held == null) {
            wanted = true;
            holdNanos = nanos;
            client.submit(requests.of(Action.CREATE, PARENT));
            look();
        }
    }

    boolean holds() {
        return held != null && wanted;
    }

    /** After a reconnect, the last request may or may not have had its effect. */
    void reconnected() {
        waitsForReply = false;
        if (wanted || held != null) {
            look();
        }
    }

    void changed(String path) {
        if (path.equals(PARENT) && wanted && held == null) {
            look();
        }
    }

    private void look() {
        if (!waitsForReply) {
            send(Action.WATCH_CHILDREN, PARENT);
        }
    }

    private void send(Action action, String path) {
        waitsForReply = true;
        if (client.hasSession()) {
            client.submit(requests.of(action, path));
        }
    }

    void answered(Operation operation, Answer answer, Model tree) {
        if (!operation.path().startsWith(PARENT)
                || (operation.writes() && operation.path().equals(PARENT))) {
            return;
        }
        waitsForReply = false;
        if (answer.body() instanceof GetChildren2Response listing) {
            listed(listing.getChildren(), tree);
        } else if (operation.type() == OpCode.delete) {
            held = null;
        } else if (answer.succeeds()) {
            look();
        } else {
            wanted = false;
        }
    }

    private void listed(List<String> names, Model tree) {
        List<String> own =
                names.stream().filter(name -> name.startsWith(prefix)).toList();
        if (own.size() > 1) {
            client.violated(Invariant.SESSION_ORDER, "its lock waits behind its own orphan: " + own);
        } else if (!wanted) {
            held = own.isEmpty() ? null : held;
            own.forEach(name -> send(Action.DELETE, PARENT + "/" + name));
        } else if (own.isEmpty() && held == null) {
            send(Action.CREATE_SEQUENTIAL, PARENT + "/" + prefix);
        } else if (held == null && names.stream().allMatch(name -> number(name).compareTo(number(own.get(0))) >= 0)) {
            String node = own.get(0);
            client.tookLock(tree);
            held = node;
            client.after(holdNanos, () -> {
                wanted = false;
                look();
            });
        } else if (held == null) {
            client.scene().mark(Mark.LOCK_WAITED_FOR);
        }
    }

    private static String number(String name) {
        return name.substring(name.lastIndexOf('-'));
    }
}
