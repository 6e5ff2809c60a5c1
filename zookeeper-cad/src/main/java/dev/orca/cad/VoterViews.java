package dev.orca.cad;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The connected learners that vote. Each decision looks at these alone, so it costs the same beside any number of observers. */
final class VoterViews {
    private final Map<Long, LearnerView> learners;
    private final List<LearnerView> views = new ArrayList<>();

    VoterViews(Map<Long, LearnerView> learners) {
        this.learners = learners;
    }

    /** Call it after each change of the quorum or of the learners. */
    void choose(Quorum quorum) {
        views.clear();
        quorum.voters().stream().map(learners::get).filter(Objects::nonNull).forEach(views::add);
    }

    int size() {
        return views.size();
    }

    /** The number of those that are fed, and answer within a heartbeat. */
    int countPrompt(Feeding feeding, long now, long heartbeatNanos) {
        int count = 0;
        for (LearnerView voter : views) {
            count += feeding.feeds(voter.server) && voter.prompt(now, heartbeatNanos) ? 1 : 0;
        }
        return count;
    }

    void observePunctuality(long receivedByQuorum, long now) {
        for (LearnerView voter : views) {
            voter.punctuality.observe(voter.progress.received(), receivedByQuorum, now);
        }
    }

    boolean anyWantsLease() {
        return views.stream().anyMatch(voter -> voter.wantsLease);
    }

    boolean anyLacksCommit(long committed) {
        for (LearnerView voter : views) {
            if (voter.sent.committed() < committed && !voter.witness) {
                return true;
            }
        }
        return false;
    }
}
