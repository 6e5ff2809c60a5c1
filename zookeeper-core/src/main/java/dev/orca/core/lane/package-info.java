/**
 * The order of clients' requests, and reads outside the core. Internal to Orca.
 *
 * <p>Reads that share the core's state would cap a server at one thread, and reads that simply look at the newest tree
 * could show a change before its watch event, or miss a watch that was set a moment too late. So each client loop has a
 * {@link dev.orca.core.lane.Lane} of its own, which follows the core's stream of {@link dev.orca.core.lane.Update}s. It
 * fires its own connections' watches, and reads only a version whose events it has fired.
 *
 * <p>The <em>home</em> lane runs on the core's thread. It is called directly and reads the tree itself, so a small machine
 * pays for no hand-off and no version.
 */
@NullMarked
package dev.orca.core.lane;

import org.jspecify.annotations.NullMarked;
