package dev.orca.simulator.check;

import dev.orca.cad.Mode;

/**
 * The server at the other end of a client's connection. A connection that is carried into another role gets another.
 *
 * @param mode as that server is configured
 * @param gated whether it runs the read rule
 */
public record Origin(int server, Mode mode, boolean gated, boolean votes, Reign reign) {}
