/** The logger of servers that must start quickly. Internal to Orca. */
@NullMarked
package dev.orca.agent.log;

import org.jspecify.annotations.NullMarked;
