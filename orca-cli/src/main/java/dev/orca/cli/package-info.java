/** The {@code orca} command, one class a subcommand. The classes are internal to Orca; the flags are not. */
@NullMarked
package dev.orca.cli;

import org.jspecify.annotations.NullMarked;
