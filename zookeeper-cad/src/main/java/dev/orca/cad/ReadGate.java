package dev.orca.cad;

/**
 * Decides on one server when a read may run, and when its reply may leave.
 *
 * <p>A read is {@link #admit admitted} when it arrives, runs once it is {@link #ready}, and its reply is then {@link
 * #hold held} until the durable index covers what it shows. The first wait keeps it from being older than another
 * read, the second from showing what could still be lost.
 */
public final class ReadGate {
    /** What a read waits for before it runs: the answer to a question, and a zxid to be applied. */
    public record Wait(long ticket, long zxid) {
        public static final Wait NONE = new Wait(0, 0);
    }

    private final boolean gated;
    private final boolean leads;
    private final ChangedPaths changes;

    private long applied;
    private long durable;
    private long demand;
    private long leaseEnd;

    private Question asked = Question.NONE;
    private boolean questionWanted;
    private boolean barrierWanted;
    private long answered;

    /**
     * @param leads the leader has applied all that anyone can have seen, so it need not wait for proposals
     * @param applied the zxid of the tree; not known to be durable yet
     */
    public ReadGate(ReadRule rule, boolean leads, long applied) {
        this.gated = rule == ReadRule.ACTIVE_SET;
        this.leads = leads;
        this.applied = applied;
        this.changes = new ChangedPaths(applied);
    }

    public boolean gated() {
        return gated;
    }

    /** Must be called before the server reports the proposal as received. */
    public void received(long zxid, Footprint touched) {
        if (gated) {
            changes.add(zxid, touched);
        }
    }

    /** Must be called before the change becomes visible in the tree. */
    public void applying(long zxid) {
        applied = Math.max(applied, zxid);
    }

    public void durableThrough(long zxid) {
        if (zxid > durable) {
            durable = zxid;
            changes.forgetThrough(Math.min(durable, applied));
        }
    }

    /** Zero gives the lease up. */
    public void leaseEndsAt(long time) {
        leaseEnd = time;
    }

    public long leaseEnd() {
        return leaseEnd;
    }

    public boolean leased(long now) {
        return gated && now < leaseEnd;
    }

    /** Must be called after all that was committed at the time of the answer has been applied. */
    public void answered(long ticket) {
        answered = Math.max(answered, ticket);
    }

    public Wait admit(Footprint footprint, long now) {
        if (!gated || footprint.equals(Footprint.NOTHING)) {
            return Wait.NONE;
        }
        if (now >= leaseEnd) {
            return admitQuestion();
        }
        long newest = leads ? 0 : changes.newest(footprint);
        if (newest <= applied) {
            return Wait.NONE;
        }
        // Another server may already have applied and revealed this proposal.
        demand(newest);
        return new Wait(0, newest);
    }

    /** Never one that is already sent: its answer could be older than a read that ended before this one began. */
    public Wait admitQuestion() {
        questionWanted = true;
        return new Wait(asked.ticket() + 1, 0);
    }

    /** Admits a {@code sync}. */
    public Wait admitBarrier() {
        barrierWanted = true;
        return admitQuestion();
    }

    public boolean ready(Wait wait) {
        return answered >= wait.ticket() && applied >= wait.zxid();
    }

    /** The zxid that must be durable before the result of a read that runs now may leave. */
    public long hold(Footprint footprint) {
        return gated ? Math.min(changes.newest(footprint), applied) : 0;
    }

    /** A client waits for this zxid to be durable. */
    public void demand(long zxid) {
        demand = Math.max(demand, zxid);
    }

    public long demand() {
        return demand;
    }

    /** The newest question, to be sent now. It is a new one if any read has been admitted to wait for one. */
    public Question question() {
        if (questionWanted) {
            asked = new Question(asked.ticket() + 1, barrierWanted);
            questionWanted = false;
            barrierWanted = false;
        }
        return asked;
    }

    public long applied() {
        return applied;
    }

    public long durable() {
        return durable;
    }
}
