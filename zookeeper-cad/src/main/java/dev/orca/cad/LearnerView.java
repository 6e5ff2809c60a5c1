package dev.orca.cad;

/** What the leader has heard from one connected learner, and what it has told it. Gone with the connection. */
final class LearnerView {
    static final Status NOTHING_SENT = new Status(0, 0, 0, 0, 0, Grant.NONE, WriteRule.DISK, false, false);

    final long server;
    final Questions questions = new Questions();
    final Punctuality punctuality;
    Progress progress;
    long echo;
    /** How long the newest report that was asked for took. */
    long roundTripNanos;

    long demand;
    Grant grant = Grant.NONE;
    boolean wantsLease;
    boolean witness;

    /** Something has happened that the learner must hear of without delay. */
    boolean urgent = true;

    Status sent = NOTHING_SENT;
    /** The stamp of the newest status that asked for a report. */
    long askedAt;
    /** Since when a report has been owed and none has come; zero if none is owed. */
    private long silentSince;

    LearnerView(long server, long syncedThrough, LeaseTimes times) {
        this.server = server;
        this.punctuality = new Punctuality(times);
        this.progress = Progress.onDisk(syncedThrough);
    }

    void echoed(long stamp, long now) {
        if (stamp > echo && silentSince != 0) {
            roundTripNanos = Math.max(0, now - stamp);
        }
        echo = Math.max(echo, stamp);
        silentSince = echo >= askedAt ? 0 : now;
    }

    /** A grant rides on the next status, unless the learner's lease could be over before a heartbeat brings it. */
    void granted(Grant next, long heartbeatNanos) {
        long leftNanos = sent.grant().endNanos() - next.requestStamp();
        urgent |= sent.grant().equals(Grant.NONE) || leftNanos < roundTripNanos + heartbeatNanos * 3 / 2;
        grant = next;
    }

    void sending(Status status) {
        sent = status;
        urgent = false;
        if (status.wantsReport()) {
            askedAt = status.stamp();
            if (silentSince == 0) {
                silentSince = askedAt;
            }
        }
    }

    /** Whether one of its clients waits for a status that cannot be sent yet. */
    boolean isWaiting() {
        return questions.newestWaiting() != null || sent.answered() < questions.answered() || sent.durable() < demand;
    }

    boolean prompt(long now, long heartbeatNanos) {
        return echo > 0 && silentNanos(now) <= heartbeatNanos;
    }

    long silentNanos(long now) {
        return silentSince == 0 ? 0 : now - silentSince;
    }
}
