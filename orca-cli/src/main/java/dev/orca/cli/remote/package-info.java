/** Finds an ensemble's servers, and opens an operator's sessions with them. Internal to Orca. */
@NullMarked
package dev.orca.cli.remote;

import org.jspecify.annotations.NullMarked;
