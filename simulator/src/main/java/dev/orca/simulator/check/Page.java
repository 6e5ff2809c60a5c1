package dev.orca.simulator.check;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reply to a query. */
public record Page(JsonNode json) {
    static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** From the body of a reply to {@code getData}. */
    public static Page inReply(byte[] body) {
        int length = ByteBuffer.wrap(body).getInt();
        return of(Arrays.copyOfRange(body, Integer.BYTES, Integer.BYTES + Math.max(0, length)));
    }

    public static Page of(byte[] value) {
        return new Page(json(value));
    }

    /** Missing, unless all of the value is JSON. */
    static JsonNode json(byte[] value) {
        try {
            return JSON.readTree(value);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    public @Nullable String next() {
        return json.path("next").textValue();
    }

    public List<String> names() {
        return json.findValuesAsText("name");
    }
}
