package dev.orca.simulator.check;

import dev.orca.cad.Mode;
import dev.orca.core.Zxids;
import dev.orca.simulator.disk.Survivals;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Cue;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Mark;
import dev.orca.tree.Tree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.jspecify.annotations.Nullable;

/** Keeps what clients have been promised, and checks that the ensemble keeps it too. */
public final class Oracle {
    private final Scene scene;
    private final History history;
    private final List<Survivals> disks = new ArrayList<>();
    private final Set<Long> epochs = new HashSet<>();
    private final boolean weakModes;
    private final boolean oneMode;

    private Runnable onRevealed = () -> {};
    private @Nullable QuorumVerifier voters;
    private @Nullable Reign newest;
    private @Nullable Reign lastLoss;
    private Entry promised;
    private Entry revealed;
    private Entry acknowledged;
    private int fewestVoters;
    private boolean disksHarmed;
    private boolean dataDisksHarmed;
    private boolean amnesia;
    private boolean consented;

    /** @param modes all that any server ever runs */
    public Oracle(Scene scene, History history, List<Mode> modes) {
        this.scene = scene;
        this.history = history;
        this.fewestVoters = scene.setup().number(Knob.VOTERS);
        this.weakModes = modes.stream().anyMatch(Mode::weak);
        this.oneMode = !scene.story().has(Action.RESTART);
        this.promised = history.genesis();
        this.revealed = promised;
        this.acknowledged = promised;
    }

    /** In the order of the servers' ids. */
    public void watch(Survivals disk) {
        disks.add(disk);
    }

    public void onRevealed(Runnable check) {
        onRevealed = check;
    }

    public Entry revealed() {
        return revealed;
    }

    Entry promised() {
        return promised;
    }

    /** Whether what a client has been shown is ever taken back only with its session. */
    public boolean sound() {
        return !weakModes && !amnesia;
    }

    /** A leader in {@code stock} does not record what an earlier one in another mode has lost. */
    boolean keepsPrefixes() {
        return sound() && oneMode;
    }

    /** Copies can no longer be counted from outside. */
    public void diskHarmed(int server) {
        disksHarmed = true;
        dataDisksHarmed |= !isWitness(server);
    }

    /** More is forgotten than any protocol could survive, so no promise binds from now on. Histories must still be kept. */
    public void forgetPromises() {
        amnesia = true;
        promised = history.genesis();
        revealed = promised;
    }

    public boolean amnesia() {
        return amnesia;
    }

    /** Whether this leader has resumed after a loss that an operator accepted. */
    boolean followsLoss(Reign reign) {
        return reign.equals(lastLoss);
    }

    public void operatorConsents() {
        consented = true;
    }

    public boolean consented() {
        return consented;
    }

    /** Some server has put this configuration in force. */
    public void configured(QuorumVerifier next) {
        if (voters == null || next.getVersion() > voters.getVersion()) {
            if (Zxids.counter(next.getVersion()) > 0) {
                scene.mark(Mark.RECONFIG_COMMITTED);
            }
            voters = next;
            fewestVoters = Math.min(fewestVoters, next.getVotingMembers().size());
        }
    }

    /** In any configuration so far. */
    public int fewestVoters() {
        return fewestVoters;
    }

    boolean isVoter(long server) {
        return voters().getVotingMembers().containsKey(server);
    }

    private QuorumVerifier voters() {
        return Objects.requireNonNull(voters);
    }

    public Reign established(int leader, long epoch, Mode mode, Tree tree, boolean withLoss) {
        Reign reign = history.establish(leader, epoch, mode, tree);
        if (!epochs.add(epoch) && !amnesia) {
            scene.violated(
                    Invariant.ONE_LEADER_PER_EPOCH, "server " + leader + " is the second leader of epoch " + epoch);
        }
        if (withLoss && consented) {
            scene.mark(Mark.LOSS_ACCEPTED);
            lastLoss = reign;
            promised = promised.lastSharedWith(reign.base());
            revealed = revealed.lastSharedWith(reign.base());
        }
        if (newest != null) {
            scene.mark(Mark.LEADER_CHANGED);
        }
        if (newest == null || epoch > newest.epoch()) {
            newest = reign;
            if (!withLoss && !amnesia && !reign.base().contains(acknowledged)) {
                scene.mark(Mark.UNPROMISED_WRITE_LOST);
            }
            acknowledged = reign.base();
        }
        checkNewestHasPromises();
        return reign;
    }

    void acknowledged(Entry write) {
        acknowledged = write;
    }

    /** A client has been told that this is safe. Returns whether that is news. */
    boolean promise(Entry entry, Origin origin, boolean reveals) {
        boolean givenUp = lastLoss != null
                && origin.reign().isBefore(lastLoss)
                && !lastLoss.base().contains(entry);
        if (amnesia || givenUp) {
            return false;
        }
        boolean news = !promised.contains(entry);
        if (news) {
            if (!entry.contains(promised)) {
                scene.violated(Invariant.NO_PROMISE_LOST, "no history holds both " + entry + " and " + promised);
            }
            promised = entry;
            checkNewestHasPromises();
            checkCopies();
            scene.cue(Cue.PROMISE, origin.server());
        }
        if (reveals && origin.reign().mode().leased() && !revealed.contains(entry)) {
            revealed = entry;
            onRevealed.run();
        }
        return news;
    }

    private void checkNewestHasPromises() {
        if (newest != null && !newest.head().contains(promised)) {
            scene.violated(
                    Invariant.NO_PROMISE_LOST,
                    "epoch %d starts from %s, without %s".formatted(newest.epoch(), newest.base(), promised));
        }
    }

    /** Call it whenever a disk has changed. */
    public void checkCopies() {
        if (!dataDisksHarmed && !amnesia) {
            checkWitnesses();
        }
        if (disksHarmed || promised.zxid() == 0) {
            return;
        }
        Set<Long> onDisk = new HashSet<>();
        int accountedFor = 0;
        for (long voter : voters().getVotingMembers().keySet()) {
            Survivals disk = disks.get((int) voter - 1);
            boolean has = history.endingWith(disk.lastZxid()).contains(promised);
            if (has) {
                onDisk.add(voter);
            }
            accountedFor += has || disk.ownsUp() ? 1 : 0;
        }
        if (voters().containsQuorum(onDisk)) {
            return;
        }
        scene.mark(Mark.PROMISED_FROM_MEMORY);
        if (accountedFor <= voters().getVotingMembers().size() / 2 + 1 && !ownUpForAQuorum(onDisk)) {
            scene.violated(
                    Invariant.ENOUGH_COPIES,
                    "of voters %s, %s have %s on disk, and %d more have a marker"
                            .formatted(
                                    voters().getVotingMembers().keySet(),
                                    onDisk,
                                    promised,
                                    accountedFor - onDisk.size()));
        }
    }

    /** A witness counts as a copy of all through its last record, so data voters must have what lies below its first. */
    private void checkWitnesses() {
        Set<Long> members = voters().getVotingMembers().keySet();
        for (long witness : members) {
            long base = isWitness(witness) ? disks.get((int) witness - 1).lastSnapshot() : 0;
            if (base == 0) {
                continue;
            }
            Entry dropped = history.endingWith(base);
            Set<Long> holders = new HashSet<>();
            for (long voter : members) {
                Survivals disk = disks.get((int) voter - 1);
                if (!isWitness(voter)
                        && (disk.inChange()
                                || history.endingWith(disk.lastZxid()).contains(dropped))) {
                    holders.add(voter);
                }
            }
            if (!voters().containsQuorum(holders)) {
                scene.violated(
                        Invariant.WITNESS_HOLDS_THE_REST,
                        "witness %d holds nothing through %s, which of voters %s only %s have"
                                .formatted(witness, dropped, members, holders));
            }
        }
    }

    private boolean isWitness(long server) {
        return scene.setup().lists(Knob.WITNESSES, (int) server);
    }

    /** Files that are being replaced cannot be read from outside. */
    private boolean ownUpForAQuorum(Set<Long> onDisk) {
        Set<Long> all = new HashSet<>(onDisk);
        for (int i = 0; i < disks.size(); i++) {
            if (disks.get(i).inChange()) {
                all.add(i + 1L);
            }
        }
        all.retainAll(voters().getVotingMembers().keySet());
        return voters().containsQuorum(all);
    }
}
