package dev.orca.core;

import dev.orca.cad.Roster;
import java.io.IOException;

/** One server's files. Each method may block, and returns once what it wrote would outlive a power cut. */
public interface Store {
    /** Whether an operator has consented to a loss on this server. */
    boolean acceptsLoss();

    /** Stores {@link Self#roster}, and returns what it stored. */
    Roster saveRoster() throws IOException;

    /** Stores a configuration as proposed. It must be on disk before its transaction is. */
    Configuration proposeConfiguration(byte[] text) throws IOException;

    /** Puts a committed configuration in force. Returns whether that changes this server's role or its leader. */
    boolean activateConfiguration(byte[] text, long nextLeader, long zxid) throws IOException;
}
