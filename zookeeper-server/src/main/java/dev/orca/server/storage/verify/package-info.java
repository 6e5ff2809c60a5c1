/** Says what a folder holds and what is wrong with it, and changes nothing. Internal to Orca. */
@NullMarked
package dev.orca.server.storage.verify;

import org.jspecify.annotations.NullMarked;
