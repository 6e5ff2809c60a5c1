package dev.orca.query;

import dev.orca.tree.Acl;

/** The client that a page is for. */
public interface Reader {
    boolean mayRead(String path, Acl acl);

    /** How many it has, at least one. Each is tried against each entry of an ACL. */
    int identities();

    /** A longer reply would break its connection. */
    int maxReplyBytes();
}
