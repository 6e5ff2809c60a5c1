/** For users: a JUnit 5 extension that gives a test a real ensemble to break. */
@NullMarked
package dev.orca.faults.junit;

import org.jspecify.annotations.NullMarked;
