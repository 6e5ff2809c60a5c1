package dev.orca.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.common.PathUtils;

/** Which children of a znode to list, and what to fetch of each. It is immutable: each method gives a new one. */
public final class Query {
    private static final String MARK = "/zookeeper/orca/query/";

    private final String parent;
    private final List<String> terms;
    private final String after;

    private Query(String parent, List<String> terms, String after) {
        this.parent = parent;
        this.terms = terms;
        this.after = after;
    }

    /** All of them, in the order of their names. */
    public static Query childrenOf(String parent) {
        PathUtils.validatePath(parent);
        return new Query(parent, List.of(), "");
    }

    /** Only those whose name starts so. */
    public Query prefix(String prefix) {
        return replacing("prefix=", encode(prefix));
    }

    /**
     * Only those whose value is JSON with this in that field. All conditions must hold.
     *
     * @param field a name, or names with dots between them for nested objects
     * @param value a string, a number or a boolean
     */
    public Query where(String field, Object value) {
        return where(List.of(field.split("\\.", -1)), value);
    }

    /** The same for names that may have dots of their own. */
    public Query where(List<String> field, Object value) {
        String names = field.stream().map(Query::encode).collect(Collectors.joining("."));
        return adding(terms, "where=" + names + ":" + encode(value.toString()));
    }

    public Query withData() {
        return adding(terms, "with=data");
    }

    public Query withStat() {
        return adding(terms, "with=stat");
    }

    /** Only those whose name comes later. */
    public Query after(String name) {
        return new Query(parent, terms, name);
    }

    /** The most to fetch at a time: 1 to 10,000, and 1,000 by default. To end early, limit the stream too. */
    public Query pageSize(int children) {
        return replacing("limit=", Integer.toString(children));
    }

    private Query replacing(String term, String value) {
        return adding(terms.stream().filter(old -> !old.startsWith(term)).collect(Collectors.toList()), term + value);
    }

    private Query adding(List<String> earlier, String term) {
        List<String> all = new ArrayList<>(earlier);
        all.add(term);
        return new Query(parent, all, after);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace(".", "%2E");
    }

    String parent() {
        return parent;
    }

    String pathOf(String child) {
        return (parent.equals("/") ? "" : parent) + "/" + child;
    }

    /** The path that any client can pass to {@code getData} for the first page. */
    @Override
    public String toString() {
        return pathOf(MARK.substring(1))
                + Stream.concat(terms.stream(), Stream.of("after=" + encode(after)))
                        .collect(Collectors.joining("&"));
    }
}
