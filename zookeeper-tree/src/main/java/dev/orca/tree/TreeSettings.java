package dev.orca.tree;

import java.nio.charset.Charset;

/**
 * What ZooKeeper's tree takes from its JVM.
 *
 * @param digestCharset the JVM's default charset, in which ZooKeeper's digest reads a path. It must extend ASCII.
 */
public record TreeSettings(Owners owners, Charset digestCharset) {}
