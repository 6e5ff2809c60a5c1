package dev.orca.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orca.tree.Acl;
import dev.orca.tree.Owners;
import dev.orca.tree.Tree;
import dev.orca.tree.TreeSettings;
import dev.orca.tree.TreeWriter;
import dev.orca.tree.Txn;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/** A tree with children under /p, and a client that may read all but {@link #HIDDEN}. */
final class Store implements Reader {
    static final Acl HIDDEN = Acl.of(List.of(new Acl.Entry(31, "digest", "other:x")));
    static final Acl OWN = Acl.of(List.of(new Acl.Entry(31, "digest", "me:x")));
    static final ObjectMapper JSON = new ObjectMapper();

    private final TreeWriter writer = TreeWriter.empty(new TreeSettings(Owners.PLAIN, UTF_8));
    private long zxid;
    private int identities = 1;

    Store() {
        for (String path : List.of("/p", "/zookeeper/orca", Indexes.PATH)) {
            put(path, null);
        }
    }

    Store put(String path, String value) {
        byte[] bytes = value == null ? null : value.getBytes(UTF_8);
        return apply(
                writer.find(path) == null
                        ? new Txn.Create(path, bytes, Acl.open(), Owners.NONE, -1)
                        : new Txn.SetData(path, bytes, 1));
    }

    Store apply(Txn txn) {
        writer.apply(++zxid, zxid, txn);
        return this;
    }

    Store declare(String name, String field) {
        return put(Indexes.PATH + "/" + name, "{\"parent\":\"/p\",\"field\":\"" + field + "\"}");
    }

    Store withIdentities(int count) {
        identities = count;
        return this;
    }

    Tree tree() {
        return writer.publish();
    }

    Indexes follow(Indexes last, long maxBytes) {
        return last.declaredIn(tree(), 1).builtFor(tree(), maxBytes, () -> {});
    }

    Indexes indexes() {
        return follow(Indexes.NONE, Long.MAX_VALUE);
    }

    Answer answer(String terms, Tree tree, Indexes indexes) {
        return Answer.to("/p/zookeeper/orca/query/" + terms, tree, indexes, this);
    }

    JsonNode page(String terms) throws IOException {
        return JSON.readTree(answer(terms, tree(), Indexes.NONE).json());
    }

    /** Follows the cursors. */
    List<String> names(String terms, Tree tree, Indexes indexes) throws IOException {
        List<String> names = new ArrayList<>();
        for (String after = ""; after != null; ) {
            JsonNode page = JSON.readTree(
                    answer(terms + "&after=" + encode(after), tree, indexes).json());
            assertThat(page.has("children")).as("%s", page).isTrue();
            page.get("children").forEach(child -> names.add(child.get("name").asText()));
            after = page.path("next").asText(null);
        }
        return names;
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    @Override
    public boolean mayRead(String path, Acl acl) {
        return !acl.equals(HIDDEN);
    }

    @Override
    public int identities() {
        return identities;
    }

    @Override
    public int maxReplyBytes() {
        return 0xfffff;
    }
}
