/** What all parts of the core share. Internal to Orca. */
@NullMarked
package dev.orca.core;

import org.jspecify.annotations.NullMarked;
