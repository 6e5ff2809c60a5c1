/** Internal to Orca, except for the goal's name and parameters. Runs a fault campaign as part of a Maven build. */
@NullMarked
package dev.orca.maven;

import org.jspecify.annotations.NullMarked;
