package dev.orca.server.repair;

import dev.orca.core.Zxids;
import dev.orca.core.repair.Borrowing;
import dev.orca.core.repair.LoggedTxn;
import dev.orca.core.repair.Message;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.server.storage.Lender;
import dev.orca.server.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a witness's records between two roles, by the steps that {@link Borrowing} chooses. */
public final class Borrower {
    private static final Logger LOG = LoggerFactory.getLogger(Borrower.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final Storage storage;
    private final Member member;
    private final Peers peers;
    private final Wire wire;
    private final AtomicReference<@Nullable Long> planned = new AtomicReference<>();

    Borrower(Storage storage, Member member, Peers peers, Wire wire) {
        this.storage = storage;
        this.member = member;
        this.peers = peers;
        this.wire = wire;
    }

    /** Any thread may call this. */
    public void planLoanFrom(long witness) {
        planned.set(witness);
        wire.connect(witness);
    }

    public boolean hasPlannedLoan() {
        return planned.get() != null;
    }

    /** Called by the peer's thread before a round of the election. A loan that fails is planned again by the next candidacy. */
    public void takePlannedLoan() throws IOException, InterruptedException {
        Long witness = planned.getAndSet(null);
        if (witness == null) {
            return;
        }
        storage.applyDistrust();
        boolean goesOn = true;
        while (goesOn && storage.fenced().isEmpty()) {
            Message.AskLoan question = new Message.AskLoan(storage.log().lastZxid());
            Message.Loan loan = peers.ask(Set.of(witness), question, Message.Loan.class, TIMEOUT)
                    .get(witness);
            goesOn = loan == null ? refuse(witness, "it does not answer") : take(witness, loan);
        }
    }

    /** Returns whether to ask again. */
    private boolean take(long witness, Message.Loan loan) throws IOException {
        Position own = new Position(storage.currentEpoch(), storage.log().lastZxid());
        Borrowing.Step step = Borrowing.next(own, storage.lineage().get(), member.configurations(), loan);
        if (step instanceof Borrowing.Cut cut) {
            long kept = new Lender(storage).lastThrough(cut.zxid());
            LOG.warn("Dropping what follows {}, which witness {} shows to be given up", Zxids.hex(kept), witness);
            return (kept != Zxids.NONE && storage.truncate(kept)) || refuse(witness, "no snapshot here is old enough");
        } else if (step instanceof Borrowing.Append append) {
            if (append.takesConfiguration()) {
                member.proposeConfiguration(loan.proposedConfiguration());
            }
            member.write(() -> append(loan, append.epoch()));
            LOG.info(
                    "Borrowed {} records from witness {}, and is at {} in epoch {}",
                    loan.records().size(),
                    witness,
                    Zxids.hex(storage.log().lastZxid()),
                    append.epoch());
            return true;
        }
        return step instanceof Borrowing.Refuse refusal && refuse(witness, refusal.reason());
    }

    private void append(Message.Loan loan, long epoch) throws IOException {
        // A log with an epoch's zxids beside a lineage without it would pass for any epoch of that number.
        storage.lineage().change(old -> loan.lineage().epoch() > old.epoch() ? old.joined(loan.lineage()) : old);
        storage.lineage().write();
        for (LoggedTxn record : loan.records()) {
            storage.log().append(record.zxid(), record.bytes().array());
        }
        storage.log().closeFiles();
        if (epoch > storage.currentEpoch()) {
            storage.storeCurrentEpoch(epoch);
        }
        storage.database().fastForwardDataBase();
    }

    private static boolean refuse(long witness, String reason) {
        LOG.warn("Cannot borrow from witness {}: {}", witness, reason);
        return false;
    }
}
