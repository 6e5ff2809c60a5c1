package dev.orca.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a child of {@link Indexes#PATH} says, as in <code>{"parent":"/jobs","field":"state","servers":[4,5]}</code>.
 *
 * @param servers empty for all
 */
public record Declaration(String parent, String field, Set<Long> servers) {
    private static final int MAX_BYTES = 16 << 10;
    private static final Set<String> KEYS = Set.of("parent", "field", "servers");
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    public static Declaration parse(byte @Nullable [] value) throws BadQueryException {
        JsonNode object = objectIn(value);
        for (Map.Entry<String, JsonNode> entry : object.properties()) {
            if (!KEYS.contains(entry.getKey())) {
                throw new BadQueryException("it has a key other than parent, field and servers");
            }
        }
        String parent = object.path("parent").asText();
        if (!parent.startsWith("/") || (parent.length() > 1 && parent.endsWith("/")) || parent.contains("//")) {
            throw new BadQueryException("its parent must be a znode's path, such as /jobs");
        }
        return new Declaration(parent, fieldIn(object.path("field")), serversIn(object.path("servers")));
    }

    // No message quotes the value: anyone can read a server's status, and maybe not this znode.
    private static JsonNode objectIn(byte @Nullable [] value) throws BadQueryException {
        try {
            JsonNode json = value == null || value.length > MAX_BYTES ? null : JSON.readTree(value);
            if (json != null && json.isObject()) {
                return json;
            }
        } catch (IOException notJson) {
            // As for any other value.
        }
        throw new BadQueryException("it must be a JSON object of at most " + MAX_BYTES + " bytes");
    }

    private static String fieldIn(JsonNode field) throws BadQueryException {
        try {
            Field.parse(field.isTextual() ? field.asText() : "");
            return field.asText();
        } catch (BadQueryException e) {
            throw new BadQueryException("its field must be a name, or names with dots between them");
        }
    }

    private static Set<Long> serversIn(JsonNode list) throws BadQueryException {
        Set<Long> servers = new TreeSet<>();
        if (!list.isMissingNode()
                && (!list.isArray() || list.isEmpty() || !list.valueStream().allMatch(JsonNode::isIntegralNumber))) {
            throw new BadQueryException("its servers must be a list of ids, or be left out");
        }
        list.forEach(id -> servers.add(id.asLong()));
        return servers;
    }

    public byte[] toJson() {
        ObjectNode json = JSON.createObjectNode().put("parent", parent).put("field", field);
        if (!servers.isEmpty()) {
            servers.forEach(json.putArray("servers")::add);
        }
        return json.toString().getBytes(UTF_8);
    }

    public boolean isKeptBy(long server) {
        return servers.isEmpty() || servers.contains(server);
    }
}
