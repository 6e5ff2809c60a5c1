/**
 * Many observers in one process, after Exalt (Wang et al., NSDI 2014). Internal to Orca.
 *
 * <p>A load generator that only speaks the protocol would drift from the server, and real servers are too dear to start
 * by the hundred. So each observer here is the shipped core on the shipped sockets, and only what lies beneath is hollow:
 * no tree, no files and no client connections.
 */
@NullMarked
package dev.orca.bench.emulator;

import org.jspecify.annotations.NullMarked;
