package dev.orca.cad;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * How one leader names its ensemble: a single decision of Paxos, with the epoch as the ballot.
 *
 * <p>A leader that simply made an id would split the ensemble. It may fail before anyone stores it, or lead servers
 * that store none, and the next leader would make another. So it first hears the ids of a quorum and takes over the
 * newest, and the id binds only once a quorum has stored it. Servers that know no ids count toward neither quorum.
 */
public final class Naming {
    private final long self;
    private final Map<Long, EnsembleId> heard = new HashMap<>();
    private final Set<Long> holders = new HashSet<>();
    private EnsembleId chosen;

    public Naming(long self, EnsembleId own) {
        this.self = self;
        this.chosen = own.bound() ? own : EnsembleId.NONE;
        heard.put(self, own);
    }

    /** A server has promised to ignore older leaders. */
    public void heard(long server, EnsembleId id) {
        heard.put(server, id);
    }

    /**
     * The id to store and hand out, or none while too few have been heard.
     *
     * @param fresh random, and not zero
     */
    public EnsembleId propose(Quorum quorum, long epoch, long fresh) {
        if (!chosen.exists() && quorum.reachedBy(heard.keySet())) {
            long value = heard.values().stream()
                    .filter(EnsembleId::exists)
                    .max(Comparator.comparing(EnsembleId::bound).thenComparingLong(EnsembleId::epoch))
                    .map(EnsembleId::value)
                    .orElse(fresh);
            chosen = new EnsembleId(value, epoch, false);
        }
        return chosen;
    }

    /** A server, which may be this one, has an id on disk. Returns the ensemble's id. */
    public EnsembleId stored(long server, EnsembleId id, Quorum quorum) {
        if (chosen.exists() && id.value() == chosen.value()) {
            holders.add(server);
            if (holders.contains(self) && quorum.reachedBy(holders)) {
                chosen = chosen.withBound(true);
            }
        }
        return chosen;
    }
}
