package dev.orca.core;

/** All that one role can reach without blocking. */
public record Surroundings(Settings settings, Host host, Self self, Database database) {}
