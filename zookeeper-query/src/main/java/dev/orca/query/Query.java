package dev.orca.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a client asks for by the path {@code PARENT/zookeeper/orca/query/TERMS}. */
public final class Query {
    public static final int DEFAULT_LIMIT = 1000;
    public static final int MAX_LIMIT = 10_000;

    private static final String MARK = "/zookeeper/orca/query";
    private static final int MAX_CONDITIONS = 8;

    private final String parent;
    private final List<Condition> conditions = new ArrayList<>();
    private String prefix = "";
    private String after = "";
    private int limit = DEFAULT_LIMIT;
    private boolean withData;
    private boolean withStat;

    private Query(String parent) {
        this.parent = parent;
    }

    /** The znode whose children the path asks about, or null if it is no query. It costs a search of the path. */
    public static @Nullable String parentOf(String path) {
        int mark = markIn(path);
        return mark < 0 ? null : mark == 0 ? "/" : path.substring(0, mark);
    }

    private static int markIn(String path) {
        return path.endsWith(MARK) ? path.length() - MARK.length() : path.lastIndexOf(MARK + "/");
    }

    /** False only if the answer depends on nothing but the parent and its list of children. It parses nothing. */
    public static boolean mayReadChildren(String path) {
        int terms = Math.max(0, markIn(path));
        return path.indexOf("where=", terms) >= 0 || path.indexOf("with=", terms) >= 0;
    }

    public static Query parse(String path) throws BadQueryException {
        String parent = parentOf(path);
        if (parent == null) {
            throw new BadQueryException("the path has no " + MARK);
        }
        Query query = new Query(parent);
        Set<String> seen = new HashSet<>();
        int start = markIn(path) + MARK.length() + 1;
        for (int end; start < path.length(); start = end + 1) {
            end = path.indexOf('&', start);
            end = end < 0 ? path.length() : end;
            if (end > start) {
                query.take(path.substring(start, end), seen);
            }
        }
        return query;
    }

    private void take(String term, Set<String> seen) throws BadQueryException {
        int equals = term.indexOf('=');
        if (equals < 0) {
            throw new BadQueryException("expected TERM=VALUE, found " + BadQueryException.quoted(term));
        }
        String name = term.substring(0, equals);
        String value = term.substring(equals + 1);
        switch (name) {
            case "prefix" -> prefix = decode(value);
            case "after" -> after = decode(value);
            case "limit" -> limit = parseLimit(value);
            case "where" -> conditions.add(Condition.parse(value));
            case "with" -> addParts(decode(value));
            default ->
                throw new BadQueryException("unknown term " + BadQueryException.quoted(name)
                        + "; the terms are prefix, where, with, limit and after");
        }
        if (!seen.add(name) && !name.equals("where") && !name.equals("with")) {
            throw new BadQueryException(name + " is given twice");
        }
        if (conditions.size() > MAX_CONDITIONS) {
            throw new BadQueryException("where is given over " + MAX_CONDITIONS + " times");
        }
    }

    private static int parseLimit(String text) throws BadQueryException {
        int limit = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new BadQueryException(
                    "limit: expected 1 to " + MAX_LIMIT + ", found " + BadQueryException.quoted(text));
        }
        return limit;
    }

    private void addParts(String parts) throws BadQueryException {
        for (String part : parts.split(",", 3)) {
            switch (part) {
                case "data" -> withData = true;
                case "stat" -> withStat = true;
                default ->
                    throw new BadQueryException("with: expected data or stat, found " + BadQueryException.quoted(part));
            }
        }
    }

    /** A plus sign is itself, since names may have one. */
    static String decode(String text) throws BadQueryException {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new BadQueryException(
                    BadQueryException.quoted(text) + " has a % without two hex digits; write % as %25");
        }
    }

    public String parent() {
        return parent;
    }

    /** The least name that can be on the page. */
    String start() {
        String next = after.isEmpty() ? "" : after + "\0";
        return Arrays.compareUnsigned(next.getBytes(UTF_8), prefix.getBytes(UTF_8)) > 0 ? next : prefix;
    }

    /** Whether a child must be readable to be shown. */
    boolean readsChildren() {
        return withData || withStat || !conditions.isEmpty();
    }

    String prefix() {
        return prefix;
    }

    List<Condition> conditions() {
        return conditions;
    }

    int limit() {
        return limit;
    }

    boolean withData() {
        return withData;
    }

    boolean withStat() {
        return withStat;
    }
}
