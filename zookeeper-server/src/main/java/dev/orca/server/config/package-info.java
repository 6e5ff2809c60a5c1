/** Reads zoo.cfg and Orca's keys in it. Internal to Orca. */
@NullMarked
package dev.orca.server.config;

import org.jspecify.annotations.NullMarked;
