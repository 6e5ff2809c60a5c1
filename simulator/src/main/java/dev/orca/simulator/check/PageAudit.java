package dev.orca.simulator.check;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Mark;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;

/** Checks the reply to one query. The server may choose where a page ends, and nothing else. */
final class PageAudit {
    private final Scene scene;
    private final Search search;
    private final Model model;
    private final String address;
    private final BiConsumer<Invariant, String> violated;
    /** The children whose names the query covers. */
    private final NavigableMap<String, Znode> children;

    PageAudit(Scene scene, Search search, Model model, String address, BiConsumer<Invariant, String> violated) {
        this.scene = scene;
        this.search = search;
        this.model = model;
        this.address = address;
        this.violated = violated;
        this.children = model.children(search.parent());
        children.keySet().removeIf(name -> !search.covers(name));
    }

    void check(Page page) {
        String error = !search.isWellFormed() ? "BadQuery" : model.stat(search.parent()) == null ? "NoParent" : "";
        if (!page.json().path("code").asText().equals(error)) {
            violated.accept(Invariant.REPLIES_MATCH_MODEL, page.json() + ", and the error due is '" + error + "'");
        } else if (error.isEmpty()) {
            checkChildren(page);
            checkCursor(page);
        }
    }

    private void checkChildren(Page page) {
        String next = page.next();
        ObjectNode due = Page.JSON.createObjectNode();
        ArrayNode found = due.putArray("children");
        for (Map.Entry<String, Znode> child : (next == null ? children : children.headMap(next, true)).entrySet()) {
            boolean matches = search.matches(child.getValue().value);
            if (matches && isHidden(child.getValue())) {
                scene.mark(Mark.HIDDEN_MATCH_SKIPPED);
            } else if (matches) {
                describe(child.getValue(), found.addObject().put("name", child.getKey()));
            }
        }
        if (next != null) {
            due.put("next", next);
        }
        if (!due.toString().equals(page.json().toString())) {
            violated.accept(Invariant.REPLIES_MATCH_MODEL, page.json() + ", and not the model's " + due);
        } else if (found.size() > search.limit() || (next != null && !children.containsKey(next))) {
            violated.accept(Invariant.REPLIES_MATCH_MODEL, due + ", which is too long or ends at no child in range");
        } else if (next != null && found.size() < search.limit()) {
            scene.mark(Mark.PAGE_ENDED_EARLY);
        }
    }

    private void describe(Znode child, ObjectNode into) {
        if (search.wants("data")) {
            into.put("data", child.value);
        }
        if (search.wants("stat")) {
            Stat stat = child.stat;
            into.putObject("stat")
                    .put("czxid", stat.getCzxid())
                    .put("mzxid", stat.getMzxid())
                    .put("ctime", stat.getCtime())
                    .put("mtime", stat.getMtime())
                    .put("version", stat.getVersion())
                    .put("cversion", stat.getCversion())
                    .put("aversion", stat.getAversion())
                    .put("ephemeralOwner", stat.getEphemeralOwner())
                    .put("dataLength", stat.getDataLength())
                    .put("numChildren", stat.getNumChildren())
                    .put("pzxid", stat.getPzxid());
        }
    }

    /**
     * A page must end where a walk would if the hidden values were blank. Or else, as with an index, it ends at a
     * readable child, and is as full as if the hidden ones were not there.
     */
    private void checkCursor(Page page) {
        String next = page.next();
        if (next == null || children.values().stream().noneMatch(this::isHidden)) {
            return;
        }
        NavigableMap<String, Znode> blanked = new TreeMap<>(children);
        blanked.replaceAll((name, child) -> isHidden(child) ? new Znode(new byte[0], child.acl) : child);
        NavigableMap<String, Znode> readable = new TreeMap<>(children);
        readable.values().removeIf(this::isHidden);
        Twin twin = new Twin(search, address);
        Page blind = twin.walk(blanked);
        // A twin's stats have fewer digits, so more of them may fit on a page.
        boolean statsCutIt = search.wants("stat") && !page.names().isEmpty();
        if (statsCutIt || next.equals(blind.next())) {
            return;
        }
        Page alone = twin.walk(readable);
        boolean asFull =
                alone.next() != null && page.names().size() >= alone.names().size();
        if (!readable.containsKey(next) || !asFull) {
            violated.accept(
                    Invariant.CURSOR_HIDES_VALUES,
                    "%s; with blank hidden values a walk gives %s, and without those children %s"
                            .formatted(page.json(), blind.json(), alone.json()));
        }
    }

    private boolean isHidden(Znode child) {
        return search.readsChildren() && !child.allows(address, ZooDefs.Perms.READ);
    }
}
