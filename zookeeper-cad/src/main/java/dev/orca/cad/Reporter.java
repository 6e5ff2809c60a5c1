package dev.orca.cad;

import java.util.Optional;

/** A learner's side of the exchange with the {@link Coordinator}, for one connection. */
public final class Reporter {
    private final ReadGate gate;
    private final long leaseNanos;
    private final long lateAfterNanos;
    private final Arrears logArrears = new Arrears();

    private Status status = LearnerView.NOTHING_SENT;
    private Report sent = new Report(0, 0, Progress.NONE, 0, Question.NONE, false);
    private boolean wantsLease;
    private boolean reportOwed;
    /** The leader waits to hear that this zxid is on disk. */
    private long awaitedFlush;
    /** A commit waits for this zxid. If the marker covers it before the disk does, no flush will prompt a report. */
    private long awaitedVouch;
    /** The leader asked for a report that would cover this zxid, had the log kept up. */
    private long awaitedReceipt;

    private long appended;
    /** The leader has forgotten every grant that was asked for up to this time. */
    private long declinedAt = Long.MIN_VALUE;

    public Reporter(ReadGate gate, LeaseTimes times, boolean wantsLease) {
        this.gate = gate;
        this.leaseNanos = times.lease().toNanos();
        this.lateAfterNanos = times.lateAfterNanos();
        this.wantsLease = wantsLease;
    }

    /** Must be called after all up to the status's commit index has been applied. */
    public void status(Status next) {
        status = next;
        reportOwed |= next.wantsReport();
        awaitedFlush = Math.max(awaitedFlush, next.flushThrough());
        gate.durableThrough(next.durable());
        gate.answered(next.answered());
        Grant grant = next.grant();
        if (wantsLease && grant.requestStamp() > declinedAt) {
            gate.leaseEndsAt(grant.requestStamp() + Math.min(grant.durationNanos(), leaseNanos));
        }
    }

    /** Stops using the lease for good. The next report tells the leader so. */
    public void handBack() {
        wantsLease = false;
        gate.leaseEndsAt(0);
        reportOwed = true;
    }

    /** The log has been given all up to the zxid. Its progress shows them once they would outlive a kill. */
    public void appended(long zxid) {
        appended = zxid;
    }

    /** The write rule in force; {@code disk} until the leader has spoken. */
    public WriteRule writes() {
        return status.writes();
    }

    public boolean fast() {
        return status.fast();
    }

    /** The zxid to flush without waiting for the background flush. */
    public long flushThrough() {
        return awaitedFlush;
    }

    /**
     * The report to send now, if the leader needs one.
     *
     * @param commitsWaitForDisk whether the leader needs to hear of every flush
     */
    public Optional<Report> report(Progress progress, boolean commitsWaitForDisk, long now) {
        Question question = gate.question();
        long reported = sent.progress().persisted();
        boolean flushAwaited = commitsWaitForDisk || reported < awaitedFlush;
        if (commitsWaitForDisk) {
            awaitedVouch = progress.received();
        }
        if (reportOwed) {
            awaitedReceipt = appended;
        }
        boolean asksForLease = wantsLease && !logIsStuck(progress, now);
        long received = sent.progress().received();
        long vouched = sent.progress().vouched();
        boolean due = reportOwed
                || (sent.wantsLease() && !asksForLease)
                || (received < awaitedReceipt && progress.received() > received)
                || (vouched < awaitedVouch && progress.vouched() > vouched)
                || question.ticket() > sent.question().ticket()
                || gate.demand() > Math.max(sent.demand(), gate.durable())
                || (flushAwaited && progress.persisted() > reported);
        if (!due) {
            return Optional.empty();
        }
        reportOwed = false;
        if (wantsLease && !asksForLease) {
            gate.leaseEndsAt(0);
            declinedAt = now;
        }
        sent = new Report(now, status.stamp(), progress, gate.demand(), question, asksForLease);
        return Optional.of(sent);
    }

    /** A member whose receipts stand still would hold every write up. */
    private boolean logIsStuck(Progress progress, long now) {
        return logArrears.ageNanos(progress.received(), appended, now) >= lateAfterNanos;
    }
}
