package dev.orca.cli.remote;

import java.io.IOException;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.zookeeper.server.quorum.QuorumPeer.LearnerType;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig.ConfigException;

/**
 * An ensemble's {@code server.N} lines, as one of its servers has them in force.
 *
 * @param weighted it has groups, so a quorum is no simple majority
 */
public record Members(NavigableMap<Long, QuorumServer> byId, long version, boolean weighted) {
    private static final Pattern LINE = Pattern.compile("(?:server\\.)?(\\d{1,18})\\s*=\\s*(\\S+)");

    static Members parse(String config) {
        NavigableMap<Long, QuorumServer> byId = new TreeMap<>();
        config.lines()
                .filter(line -> line.startsWith("server."))
                .map(Members::parseLine)
                .forEach(one -> byId.put(one.id, one));
        long version = config.lines()
                .filter(line -> line.startsWith("version="))
                .mapToLong(line -> Long.parseLong(line.substring(line.indexOf('=') + 1), 16))
                .findAny()
                .orElse(-1);
        return new Members(byId, version, config.lines().anyMatch(line -> line.startsWith("group")));
    }

    public static QuorumServer parseLine(String line) {
        Matcher form = LINE.matcher(line.strip());
        String expected = "expected a line such as 'server.4=HOST:2888:3888;2181', found \"" + line + "\"";
        if (!form.matches()) {
            throw new IllegalArgumentException(expected);
        }
        try {
            return new QuorumServer(Long.parseLong(form.group(1)), form.group(2));
        } catch (ConfigException | IllegalArgumentException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }

    public static String line(QuorumServer member) {
        return "server." + member.id + "=" + member;
    }

    public static QuorumServer as(LearnerType type, QuorumServer member) {
        QuorumServer copy = parseLine(line(member));
        copy.type = type;
        return copy;
    }

    public Set<Long> voters() {
        return byId.values().stream()
                .filter(member -> member.type == LearnerType.PARTICIPANT)
                .map(member -> member.id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public QuorumServer get(long id) throws IOException {
        QuorumServer member = byId.get(id);
        if (member == null) {
            throw new IOException("there is no server " + id + "; the members are " + byId.keySet());
        }
        return member;
    }
}
