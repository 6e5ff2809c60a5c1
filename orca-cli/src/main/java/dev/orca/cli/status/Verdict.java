package dev.orca.cli.status;

/** A probe's answer, with one line that says why. */
public record Verdict(boolean yes, String reason) {}
