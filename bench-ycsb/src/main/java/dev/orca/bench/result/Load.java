package dev.orca.bench.result;

/**
 * A workload and how it is driven.
 *
 * @param inFlight operations that each client keeps in flight, or 0 at a fixed rate
 * @param perSecond the fixed rate over all clients, or 0 in a closed loop
 */
public record Load(String workload, boolean readFirst, int inFlight, int perSecond) {
    public boolean closedLoop() {
        return perSecond == 0;
    }

    /** The label without the driver. */
    public String mix() {
        return workload + (readFirst ? " read-first" : "");
    }

    public String label() {
        if (!closedLoop()) {
            return mix() + " at " + perSecond + "/s";
        }
        return inFlight == 1 ? mix() : mix() + ", " + inFlight + " in flight";
    }
}
