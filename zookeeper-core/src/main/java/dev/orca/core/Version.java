package dev.orca.core;

/** The whole tree at one zxid. Nothing changes it, so any thread may read it. The core only passes it on. */
public interface Version {}
