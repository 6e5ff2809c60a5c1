package dev.orca.ensemble;

/** A server's place in the first configuration. */
record Member(int id, Kind kind, int clientPort, int quorumPort, int electionPort) {
    enum Kind {
        VOTER,
        WITNESS,
        OBSERVER,
        SPARE
    }

    String spec(boolean observer) {
        return "server." + id + "=" + Ports.HOST + ":" + quorumPort + ":" + electionPort
                + (observer ? ":observer;" : ":participant;") + Ports.HOST + ":" + clientPort;
    }
}
