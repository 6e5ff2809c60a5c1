package dev.orca.core.lane;

import dev.orca.cad.Footprint;
import dev.orca.core.Commit;
import dev.orca.core.Write;

/** A client's request. */
public sealed interface Call {
    /** Stands for its connection. Requests with the same one are answered in order. */
    Object client();

    /** One that this server answers by itself. */
    non-sealed interface Read extends Call {
        /** Whether it is a {@code sync}. */
        boolean isBarrier();

        /** Asked only where reads are gated. */
        Footprint footprint();

        /**
         * Answers from the lane's version.
         *
         * @param reveals the reply must not leave before this zxid is durable
         * @param waited it did not run on arrival, because of a change that it looks at
         */
        void run(long reveals, boolean waited);
    }

    /** One that needs a transaction. */
    non-sealed interface Change extends Call, Write {
        /** @param onceDurable the reply must not leave before the transaction is durable */
        void answer(Commit commit, boolean onceDurable);

        /** It will get no answer. */
        void drop();
    }
}
