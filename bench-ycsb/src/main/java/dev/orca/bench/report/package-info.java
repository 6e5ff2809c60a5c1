/** Shows results as text, JSON, HTML and SVG. Internal to Orca. */
@NullMarked
package dev.orca.bench.report;

import org.jspecify.annotations.NullMarked;
