package dev.orca.bench.report;

import java.util.List;

/** Cells of plain text. The first {@code labelColumns} columns name the row, and the rest are figures. */
record Table(String title, int labelColumns, List<String> header, List<List<String>> rows) {}
