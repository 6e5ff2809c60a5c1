package dev.orca.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** One reply to a query. */
final class Page {
    private static final JsonFactory JSON = new JsonFactory();

    private final List<Child> children = new ArrayList<>();
    private final Set<String> tooLarge = new HashSet<>();
    private final Map<String, String> texts = new HashMap<>();

    private Page() {}

    static Page fetch(ZooKeeper zooKeeper, Query query) throws KeeperException, InterruptedException {
        Page page = new Page();
        try {
            Stat stat = new Stat();
            byte[] reply = zooKeeper.getData(query.toString(), false, stat);
            if (stat.getCzxid() != 0) {
                throw new IllegalStateException("someone has created a znode at the query's own path, " + query);
            }
            try (JsonParser json = JSON.createParser(reply)) {
                page.read(json);
            }
        } catch (KeeperException.NoNodeException e) {
            throw new NotOrcaException();
        } catch (KeeperException e) {
            throw KeeperException.create(e.code(), query.parent());
        } catch (IOException e) {
            throw new UncheckedIOException("the reply to " + query + " is no page", e);
        }
        if ("NoParent".equals(page.texts.get("code"))) {
            throw new KeeperException.NoNodeException(query.parent());
        }
        if (page.texts.containsKey("error")) {
            throw new IllegalArgumentException(page.texts.get("error"));
        }
        page.fetchLargeValues(zooKeeper, query);
        return page;
    }

    List<Child> children() {
        return children;
    }

    /** Null on the last page. */
    @Nullable
    String next() {
        return texts.get("next");
    }

    private void read(JsonParser json) throws IOException {
        json.nextToken();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            if (key.equals("children")) {
                while (json.nextToken() == JsonToken.START_OBJECT) {
                    children.add(readChild(json));
                }
            } else {
                texts.put(key, json.getText());
                json.skipChildren();
            }
        }
    }

    private Child readChild(JsonParser json) throws IOException {
        String name = "";
        byte[] data = null;
        Stat stat = null;
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (key.equals("name")) {
                name = json.getText();
            } else if (key.equals("data") && token == JsonToken.VALUE_STRING) {
                data = json.getBinaryValue();
            } else if (key.equals("dataTooLarge")) {
                tooLarge.add(name);
            } else if (key.equals("stat")) {
                stat = readStat(json);
            } else {
                json.skipChildren();
            }
        }
        return new Child(name, data, stat);
    }

    private static Stat readStat(JsonParser json) throws IOException {
        Map<String, Long> numbers = new HashMap<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            numbers.put(key, json.nextLongValue(0));
        }
        ToLongFunction<String> of = key -> numbers.getOrDefault(key, 0L);
        return new Stat(
                of.applyAsLong("czxid"),
                of.applyAsLong("mzxid"),
                of.applyAsLong("ctime"),
                of.applyAsLong("mtime"),
                (int) of.applyAsLong("version"),
                (int) of.applyAsLong("cversion"),
                (int) of.applyAsLong("aversion"),
                of.applyAsLong("ephemeralOwner"),
                (int) of.applyAsLong("dataLength"),
                (int) of.applyAsLong("numChildren"),
                of.applyAsLong("pzxid"));
    }

    /** A value that fits a reply only without its encoding is read by itself, and so a moment later. */
    private void fetchLargeValues(ZooKeeper zooKeeper, Query query) throws KeeperException, InterruptedException {
        for (ListIterator<Child> all = children.listIterator(); !tooLarge.isEmpty() && all.hasNext(); ) {
            Child child = all.next();
            try {
                if (tooLarge.remove(child.name())) {
                    all.set(new Child(
                            child.name(),
                            zooKeeper.getData(query.pathOf(child.name()), false, child.stat()),
                            child.stat()));
                }
            } catch (KeeperException.NoNodeException | KeeperException.NoAuthException e) {
                all.remove();
            }
        }
    }
}
