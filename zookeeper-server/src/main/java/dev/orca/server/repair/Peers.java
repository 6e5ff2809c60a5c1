package dev.orca.server.repair;

import dev.orca.core.repair.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** Asks other servers and waits for their answers. */
interface Peers {
    /** Leaves out the servers that are out of reach, silent for too long, or have no answer of that kind. */
    <T extends Message> Map<Long, T> ask(Set<Long> servers, Message question, Class<T> kind, Duration timeout)
            throws IOException, InterruptedException;
}
