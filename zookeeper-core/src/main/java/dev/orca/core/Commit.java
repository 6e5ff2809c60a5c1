package dev.orca.core;

/** What applying a transaction did: its result, and the changes that watches hear of. The core only passes it on. */
public interface Commit {}
