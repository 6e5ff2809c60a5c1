package org.apache.zookeeper.server.quorum;

import dev.orca.server.repair.Wire;
import dev.orca.server.replica.LeaderConnection;
import dev.orca.server.replica.Loops;
import dev.orca.server.replica.Tenure;
import dev.orca.server.storage.Storage;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Setup;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.quorum.flexible.QuorumMaj;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Orca's peer, with the steps of ZooKeeper's own loop around it as methods, since that loop never returns. Internal to
 * Orca's simulator.
 */
@NullMarked
public final class SimulatedPeer extends OrcaPeer {
    /** Parsing addresses would take longer than the rest of a handshake. */
    private static final Map<String, Map<Long, QuorumServer>> MEMBERS = new ConcurrentHashMap<>();

    private static final String VERSION = "version=";
    private static final int INIT_LIMIT = 6;

    /** Where the configurations are written. */
    public interface ConfigFiles {
        void store(QuorumVerifier current, QuorumVerifier next);
    }

    private final ConfigFiles files;
    private boolean appointed;
    private @Nullable Learner learner;

    public SimulatedPeer(int id, Setup setup, ConfigFiles files) throws SaslException {
        this.files = files;
        setMyid(id);
        setElectionType(3);
        setTickTime(setup.number(Knob.TICK_MS));
        setInitLimit(INIT_LIMIT);
        setSyncLimit(setup.number(Knob.SYNC_LIMIT));
        setMinSessionTimeout(1);
        setMaxSessionTimeout(Integer.MAX_VALUE);
        setCurrentVote(new Vote(id, 0));
    }

    /** @param configurations the static one, the one in force, and the one proposed */
    public void start(Storage storage, List<String> configurations, ServerCnxnFactory port, Loops loops, Wire wire)
            throws IOException {
        useStorage(storage);
        setQuorumVerifier(configFromString(configurations.get(0)), false);
        setQuorumVerifier(configFromString(configurations.get(1)), false);
        setLastSeenQuorumVerifier(configFromString(configurations.get(2)), false);
        initConfigInZKDatabase();
        setLearnerType(
                getQuorumVerifier().getObservingMembers().containsKey(getMyId())
                        ? LearnerType.OBSERVER
                        : LearnerType.PARTICIPANT);
        setCnxnFactory(port);
        assemble(loops, wire);
        settleStanding();
        healer().start();
    }

    @Override
    public QuorumVerifier configFromString(String text) throws IOException {
        if (text.contains("weight.")) {
            return parse(text);
        }
        int version = text.indexOf(VERSION);
        String members = version < 0 ? text : text.substring(0, version);
        QuorumVerifier parsed = new QuorumMaj(
                MEMBERS.computeIfAbsent(members, same -> parse(same).getAllMembers()));
        parsed.setVersion(version < 0 ? 0 : Long.parseLong(text.substring(version + VERSION.length()), 16));
        return parsed;
    }

    private static QuorumVerifier parse(String text) {
        try {
            Properties lines = new Properties();
            lines.load(new StringReader(text));
            return QuorumPeerConfig.parseDynamicConfig(lines, 3, false, false, null);
        } catch (IOException | QuorumPeerConfig.ConfigException e) {
            throw new IllegalArgumentException(text, e);
        }
    }

    @Override
    public QuorumVerifier setQuorumVerifier(QuorumVerifier next, boolean writeToDisk) {
        QuorumVerifier previous = super.setQuorumVerifier(next, false);
        if (writeToDisk) {
            files.store(getQuorumVerifier(), getLastSeenQuorumVerifier());
        }
        return previous;
    }

    @Override
    public void setLastSeenQuorumVerifier(QuorumVerifier proposed, boolean writeToDisk) {
        super.setLastSeenQuorumVerifier(proposed, false);
        if (writeToDisk && isReconfigEnabled()) {
            files.store(getQuorumVerifier(), getLastSeenQuorumVerifier());
        }
    }

    @Override
    public synchronized void restartLeaderElection(QuorumVerifier before, QuorumVerifier after) {}

    /** See {@link OrcaPeer#beginRound}. */
    public OptionalLong look() throws InterruptedException {
        setPeerState(ServerState.LOOKING);
        reconfigFlagClear();
        return beginRound();
    }

    public long shownEpoch() throws IOException {
        return epochInVotes(this);
    }

    public void hears(long server, OptionalLong leader, long epoch) {
        noteLeader(server, leader, epoch);
    }

    /** A round has ended with this vote. */
    public void elected(Vote vote, boolean byHandover) {
        setCurrentVote(vote);
        if (vote.getId() == getMyId()) {
            setPeerState(ServerState.LEADING);
        }
        appointed = byHandover;
        beforeRole();
    }

    @Override
    boolean wasAppointed() {
        boolean was = appointed;
        appointed = false;
        return was;
    }

    public Tenure startLeading() throws IOException, InterruptedException {
        setPeerState(ServerState.LEADING);
        OrcaLeader made = (OrcaLeader) makeLeader(getTxnFactory());
        setLeader(made);
        made.startRole();
        return made.tenure();
    }

    /** As the leader's acceptor. */
    public void accept(Socket socket) throws IOException {
        OrcaLearnerHandler.create(socket, new BufferedInputStream(socket.getInputStream(), 1), leader)
                .start();
    }

    public void stopLeading() {
        if (leader != null) {
            leader.shutdown("the role has ended");
            setLeader(null);
        }
    }

    public LeaderConnection<OrcaPeer> startLearning() throws IOException {
        if (getLearnerType() == LearnerType.OBSERVER) {
            setPeerState(ServerState.OBSERVING);
            learner = makeObserver(getTxnFactory());
            return ((OrcaObserverServer) learner.zk).connection();
        }
        setPeerState(ServerState.FOLLOWING);
        learner = makeFollower(getTxnFactory());
        return ((OrcaFollowerServer) learner.zk).connection();
    }

    public void letClientsIn(long epochStart) {
        LearnerStart.serve(Objects.requireNonNull(learner), epochStart);
        setZabState(ZabState.BROADCAST);
    }

    public void stopLearning() {
        if (learner != null) {
            learner.shutdown();
            learner = null;
        }
    }
}
