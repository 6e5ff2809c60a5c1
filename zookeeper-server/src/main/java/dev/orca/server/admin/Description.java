package dev.orca.server.admin;

/**
 * What any client may know of a server.
 *
 * @param leader negative while there is none
 */
public record Description(long id, long leader, boolean standalone, boolean reconfigEnabled, long zxid) {}
