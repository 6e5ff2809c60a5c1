/** Runs the core: on one event loop, with what may block on other threads. Internal to Orca. */
@NullMarked
package dev.orca.server.engine;

import org.jspecify.annotations.NullMarked;
