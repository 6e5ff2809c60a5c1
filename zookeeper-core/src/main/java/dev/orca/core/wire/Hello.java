package dev.orca.core.wire;

import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.Reserve;
import dev.orca.cad.Roster;
import dev.orca.saucr.Standing;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What an Orca server appends to its first handshake packet, where ZooKeeper does not look.
 *
 * @param acceptsLoss an operator has consented on this server
 * @param wantsSnapshot the server could not truncate as it was last told to
 * @param removalNanos the longest removal time that the server knows to be in use; zero if it knows of no leases
 * @param lineage empty if the server keeps none, and so must not be sent one
 * @param roleEndedNanos for how long the server has neither led nor followed; zero if it does not say
 * @param takesHandover the server follows the successor that a leader names, and knows {@link Packet#HOLD} and its sequels
 * @param secret empty unless the server leads
 * @param floor the highest that the server knows, or zero; empty if it knows nothing of witnesses
 * @param reserve empty unless the server is a witness
 */
public record Hello(
        Mode mode,
        Standing standing,
        boolean acceptsLoss,
        boolean wantsSnapshot,
        long removalNanos,
        Roster roster,
        Optional<Lineage> lineage,
        long roleEndedNanos,
        boolean takesHandover,
        Optional<Secret> secret,
        OptionalLong floor,
        Optional<Reserve> reserve) {
    /** Stands for a server that sent no hello. */
    public static final Hello ZOOKEEPER = new Hello(
            Mode.STOCK,
            Standing.INTACT,
            false,
            false,
            0,
            Roster.EMPTY,
            Optional.empty(),
            0,
            false,
            Optional.empty(),
            OptionalLong.empty(),
            Optional.empty());

    /** With what is on disk. */
    public Hello with(boolean loss, Optional<Reserve> held) {
        return new Hello(
                mode,
                standing,
                loss,
                wantsSnapshot,
                removalNanos,
                roster,
                lineage,
                roleEndedNanos,
                takesHandover,
                secret,
                floor,
                held);
    }
}
