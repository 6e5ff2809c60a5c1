package dev.orca.core;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.Roster;
import dev.orca.core.wire.Farewell;
import dev.orca.core.wire.Hello;
import dev.orca.saucr.Standing;
import org.jspecify.annotations.Nullable;

/** What a server keeps in memory from role to role, and shows to its operator. */
public interface Self {
    /** This server's part of a handshake, without the operator's consent, which is on disk. */
    Hello hello(boolean leads);

    Standing standing();

    Roster roster();

    /** Takes effect at once, and is on disk after {@link Store#saveRoster}. */
    void useRoster(Roster roster);

    Lineage lineage();

    /** Takes the id that this server's leader has chosen or bound. */
    void nameEnsemble(EnsembleId id);

    /** The history is durable, and applied here, through this zxid. */
    void durableThrough(long zxid);

    /** The highest floor that this server knows of its history; zero if it knows none. */
    long floor();

    /** It is on disk some time later. */
    void raiseFloor(long zxid);

    /** Before its next vote, this server must take what that witness holds beyond its own log. */
    void borrowFrom(long witness);

    /** A leader has left on purpose: this server's, or this server. */
    void farewell(Farewell farewell);

    Connections connections();

    /** Why the ensemble waits for intact servers, or null if it does not. */
    void showWaiting(@Nullable String reason);

    void showMode(Mode inForce);
}
