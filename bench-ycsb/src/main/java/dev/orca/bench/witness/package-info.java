/** What a witness costs and saves, beside a full server in its place. */
@NullMarked
package dev.orca.bench.witness;

import org.jspecify.annotations.NullMarked;
