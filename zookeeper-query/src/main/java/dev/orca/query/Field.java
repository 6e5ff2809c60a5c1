package dev.orca.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in a JSON value: the names that lead to it through nested objects. */
record Field(List<String> names) {
    private static final int MAX_DEPTH = 32;
    private static final char BYTE_ORDER_MARK = '\ufeff';

    /** Without the table of names, which all clients' values would share and fill. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    /** Reads {@code owner.name}. A dot within a name is {@code %2E}. */
    static Field parse(String text) throws BadQueryException {
        List<String> names = new ArrayList<>();
        for (String name : text.split("\\.", MAX_DEPTH + 1)) {
            names.add(Query.decode(name));
        }
        if (names.contains("") || names.size() > MAX_DEPTH) {
            throw new BadQueryException("the field " + BadQueryException.quoted(text) + " must be 1 to " + MAX_DEPTH
                    + " names with dots between them");
        }
        return new Field(List.copyOf(names));
    }

    /** Null unless all of the value is JSON, and has a string, a number, a boolean or null here. */
    @Nullable
    Scalar in(byte @Nullable [] value) {
        if (value == null || value.length == 0) {
            return null;
        }
        char[] text = new String(value, UTF_8).toCharArray();
        int start = text[0] == BYTE_ORDER_MARK ? 1 : 0;
        try (JsonParser json = JSON.createParser(text, start, text.length - start)) {
            Scalar found = json.nextToken() == JsonToken.START_OBJECT ? find(json, 0) : null;
            return found != null && json.nextToken() == null ? found : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    /** Reads to the end of an object. Of two equal names the later counts, as in most parsers. */
    private @Nullable Scalar find(JsonParser json, int depth) throws IOException {
        Scalar found = null;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (name.equals(names.get(depth))) {
                boolean last = depth == names.size() - 1;
                if (!last && token == JsonToken.START_OBJECT) {
                    found = find(json, depth + 1);
                } else {
                    found = last && token.isScalarValue() ? new Scalar(json.getText(), token.isNumeric()) : null;
                }
            }
            json.skipChildren();
        }
        return found;
    }
}
