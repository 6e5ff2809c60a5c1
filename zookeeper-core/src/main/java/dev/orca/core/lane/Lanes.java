package dev.orca.core.lane;

import dev.orca.cad.Footprint;
import dev.orca.core.Commit;
import dev.orca.core.Proposal;
import dev.orca.core.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The core's side of all lanes: calls the home lane, and collects the others' updates until they are published. */
public final class Lanes {
    /** The lanes on other threads. */
    public interface Away {
        /** Once this returns, no lane admits a read without having taken the batch. */
        void publish(List<Update> batch);

        /** Whether some lane is so far behind that the core must take no more proposals. It is woken when that ends. */
        boolean isFull();
    }

    private final Lane home;
    private final @Nullable Away away;
    private final Supplier<Version> versions;
    private List<Update> batch = new ArrayList<>();
    private boolean versionOwed;

    /** @param away null if all clients share the core's thread */
    public Lanes(Lane home, @Nullable Away away, Supplier<Version> versions) {
        this.home = home;
        this.away = away;
        this.versions = versions;
    }

    public void received(Proposal proposal) {
        if (home.gate().gated()) {
            Footprint touched = proposal.footprint();
            home.gate().received(proposal.zxid(), touched);
            if (away != null) {
                batch.add(new Update.Received(proposal.zxid(), touched));
            }
        }
    }

    /** Applies a committed proposal, and has its client answered if that waits here. */
    public void apply(Proposal proposal, @Nullable Submission own) {
        long zxid = proposal.zxid();
        boolean atHome = own != null && own.lane() == Lane.HOME;
        if (own != null && own.behindReads()) {
            if (atHome) {
                home.runReadsBefore(own);
            } else {
                showVersion();
                batch.add(new Update.Overtaking(own));
            }
        }
        boolean onceDurable =
                own != null && zxid > home.gate().durable() && own.write().needsDurability(proposal);
        home.gate().applying(zxid);
        Commit commit = proposal.apply(own != null);
        if (own != null && atHome) {
            home.answer(own, zxid, commit, onceDurable);
        }
        if (away != null) {
            batch.add(new Update.Applied(zxid, commit, own, onceDurable));
            versionOwed = true;
        }
    }

    /** For any update that is not about a proposal. */
    public void tell(Update update) {
        home.take(update);
        if (away != null) {
            if (update instanceof Update.Task) {
                showVersion();
            }
            batch.add(update);
        }
    }

    /** Must come before any other server hears of what has happened so far. */
    public void publish() {
        if (away != null && !batch.isEmpty()) {
            showVersion();
            away.publish(batch);
            batch = new ArrayList<>();
        }
        home.serve();
    }

    public boolean isFull() {
        return away != null && away.isFull();
    }

    /** Only on demand, since each version makes the next writes copy what they touch. */
    private void showVersion() {
        if (versionOwed) {
            versionOwed = false;
            batch.add(new Update.Shown(versions.get()));
        }
    }
}
