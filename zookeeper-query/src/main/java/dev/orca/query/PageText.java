package dev.orca.query;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.orca.tree.Node;
import dev.orca.tree.Stat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A reply, as JSON in UTF-8, while it is being filled. */
final class PageText {
    static final int MAX_BYTES = 512_000;

    /** The braces, the names of the parts, a stat at its longest, and the reply's own header and stat. */
    private static final int FRAME_BYTES = 600;

    private static final JsonFactory JSON = new JsonFactory();

    private final Query query;
    private final int maxReplyBytes;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final JsonGenerator json;
    private int children;

    PageText(Query query, int maxReplyBytes) throws IOException {
        this.query = query;
        this.maxReplyBytes = maxReplyBytes;
        this.json = JSON.createGenerator(bytes);
        json.writeStartObject();
        json.writeArrayFieldStart("children");
    }

    static byte[] error(String code, String problem) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            json.writeStartObject();
            json.writeStringField("error", problem);
            json.writeStringField("code", code);
            json.writeEndObject();
        }
        return bytes.toByteArray();
    }

    /** Whether the cursor could be this name. */
    boolean canEndWith(String name) {
        return children == 0 || room() >= FRAME_BYTES + mostBytes(name);
    }

    /** Returns false, with nothing added, if the page is full. Its first child always fits. */
    boolean add(String name, Node child) throws IOException {
        long valueBytes = query.withData() ? 4 * ((child.stat().dataLength() + 2L) / 3) : 0;
        // The name may come again, as the cursor.
        long most = FRAME_BYTES + 2 * mostBytes(name) + valueBytes;
        if (children == query.limit() || (children > 0 && most > room())) {
            return false;
        }
        children++;
        json.writeStartObject();
        json.writeStringField("name", name);
        if (query.withData()) {
            writeData(child, most <= maxReplyBytes);
        }
        if (query.withStat()) {
            writeStat(child.stat());
        }
        json.writeEndObject();
        return true;
    }

    private long room() {
        return Math.min(MAX_BYTES, maxReplyBytes) - (long) bytes.size() - json.getOutputBuffered();
    }

    /** A name has no control character, so no character takes more than three bytes. */
    private static long mostBytes(String name) {
        return 3L * name.length();
    }

    private void writeData(Node child, boolean fits) throws IOException {
        if (!fits) {
            // It would break the client's connection, and the client could never page past it.
            json.writeBooleanField("dataTooLarge", true);
            return;
        }
        byte[] value = child.value();
        if (value == null) {
            json.writeNullField("data");
        } else {
            json.writeBinaryField("data", value);
        }
    }

    private void writeStat(Stat stat) throws IOException {
        json.writeObjectFieldStart("stat");
        json.writeNumberField("czxid", stat.czxid());
        json.writeNumberField("mzxid", stat.mzxid());
        json.writeNumberField("ctime", stat.ctime());
        json.writeNumberField("mtime", stat.mtime());
        json.writeNumberField("version", stat.version());
        json.writeNumberField("cversion", stat.cversion());
        json.writeNumberField("aversion", stat.aversion());
        json.writeNumberField("ephemeralOwner", stat.ephemeralOwner());
        json.writeNumberField("dataLength", stat.dataLength());
        json.writeNumberField("numChildren", stat.numChildren());
        json.writeNumberField("pzxid", stat.pzxid());
        json.writeEndObject();
    }

    /** @param next null on the last page */
    byte[] finish(@Nullable String next) throws IOException {
        json.writeEndArray();
        if (next != null) {
            json.writeStringField("next", next);
        }
        json.writeEndObject();
        json.close();
        return bytes.toByteArray();
    }
}
