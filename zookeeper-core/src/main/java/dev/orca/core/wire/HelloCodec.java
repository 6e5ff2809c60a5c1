package dev.orca.core.wire;

import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.Roster;
import dev.orca.saucr.Standing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;

/** The fields of a {@link Hello}. Each release has appended some, so any of the later ones may be missing. */
final class HelloCodec {
    private HelloCodec() {}

    static byte[] encode(Hello hello) {
        byte[] lineage = hello.lineage().map(LineageCodec::encode).orElse(new byte[0]);
        ByteBuffer out = ByteBuffer.allocate(128 + Fields.size(hello.roster()) + lineage.length);
        Fields.put(out, hello.mode())
                .put(Fields.code(hello.standing()))
                .put(Fields.flag(hello.acceptsLoss()))
                .put(Fields.flag(hello.wantsSnapshot()))
                .putLong(hello.removalNanos());
        Fields.putModes(out, hello.roster());
        if (hello.lineage().isPresent()) {
            out.put(lineage).putLong(hello.roleEndedNanos()).put(Fields.flag(hello.takesHandover()));
            out.put(Fields.flag(hello.secret().isPresent()));
            hello.secret().ifPresent(bits -> out.putLong(bits.high()).putLong(bits.low()));
            hello.floor().ifPresent(floor -> {
                Fields.putWitnesses(out.putLong(floor), hello.roster());
                out.put(Fields.flag(hello.reserve().isPresent()));
                hello.reserve().ifPresent(reserve -> Fields.put(out, reserve));
            });
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** That of release 0.1.0 ends after the roster. */
    static Hello decode(ByteBuffer in) {
        Mode mode = Fields.mode(in);
        Standing standing = Fields.choice(in, Standing.values());
        boolean acceptsLoss = Fields.flag(in);
        boolean wantsSnapshot = Fields.flag(in);
        long removalNanos = in.getLong();
        Roster modes = Fields.modes(in);
        Optional<Lineage> lineage = in.hasRemaining() ? Optional.of(Fields.lineage(in)) : Optional.empty();
        long roleEndedNanos = lineage.isPresent() ? in.getLong() : 0;
        boolean takesHandover = isSet(in);
        Optional<Secret> secret = isSet(in) ? Optional.of(new Secret(in.getLong(), in.getLong())) : Optional.empty();
        OptionalLong floor = in.hasRemaining() ? OptionalLong.of(in.getLong()) : OptionalLong.empty();
        return new Hello(
                mode,
                standing,
                acceptsLoss,
                wantsSnapshot,
                removalNanos,
                Fields.withWitnesses(in, modes),
                lineage,
                roleEndedNanos,
                takesHandover,
                secret,
                floor,
                isSet(in) ? Optional.of(Fields.reserve(in)) : Optional.empty());
    }

    private static boolean isSet(ByteBuffer in) {
        return in.hasRemaining() && Fields.flag(in);
    }
}
