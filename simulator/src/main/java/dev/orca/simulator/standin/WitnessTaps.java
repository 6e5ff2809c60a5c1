package dev.orca.simulator.standin;

import dev.orca.cad.Lineage;
import dev.orca.cad.Reserve;
import dev.orca.core.Configurations;
import dev.orca.core.Disk;
import dev.orca.core.Log;
import dev.orca.core.Self;
import dev.orca.core.Surroundings;
import dev.orca.core.follow.Synced;
import dev.orca.core.follow.WitnessStore;
import dev.orca.core.follow.Witnessing;
import dev.orca.core.repair.Borrowing;
import dev.orca.core.repair.Message;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Link;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.server.engine.Engine;
import dev.orca.simulator.load.StandsIn;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Cue;
import dev.orca.simulator.story.Mark;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where the checks see what witnesses do. Each makes the call that it stands in for. */
public final class WitnessTaps {
    private WitnessTaps() {}

    @StandsIn("Witnessing.new")
    public static Witnessing opened(
            Surroundings around, Disk<WitnessStore> disk, Synced synced, Link link, Log log, Reserve reserve)
            throws IOException {
        RunningServer.current().audit().witnesses((Engine) around.host(), reserve);
        return new Witnessing(around, disk, synced, link, log, reserve);
    }

    @StandsIn(value = "Control.encode", in = "Witnessing")
    public static byte[] reports(Reserve held) {
        RunningServer.current().audit().checkReserve(held);
        return Control.encode(held);
    }

    @StandsIn(value = "WitnessStore.rebase", in = "Witnessing")
    public static Reserve rebase(WitnessStore store, long floor, Lineage.Fit fit) throws IOException {
        Scene.current().mark(Mark.WITNESS_REBASED);
        return store.rebase(floor, fit);
    }

    @StandsIn("WitnessStore.discardThrough")
    public static long discard(WitnessStore store, long floor) throws IOException {
        Scene.current().mark(Mark.WITNESS_DISCARDED);
        return store.discardThrough(floor);
    }

    @StandsIn("Self.borrowFrom")
    public static void planLoan(Self self, long witness) {
        Scene.current().cue(Cue.LOAN, RunningServer.current().id());
        self.borrowFrom(witness);
    }

    @StandsIn("Borrowing.next")
    public static Borrowing.Step borrow(Position own, Lineage lineage, Configurations known, Message.Loan loan) {
        Borrowing.Step step = Borrowing.next(own, lineage, known, loan);
        if (step instanceof Borrowing.Cut || step instanceof Borrowing.Append) {
            Scene.current().mark(step instanceof Borrowing.Cut ? Mark.LOAN_CUT_LOG : Mark.LOAN_TAKEN);
        }
        return step;
    }

    @StandsIn(value = "Self.showWaiting", in = "ReserveWatch")
    public static void showFull(Self self, @Nullable String reason) {
        Scene.current().mark(Mark.RESERVE_FULL);
        self.showWaiting(reason);
    }
}
