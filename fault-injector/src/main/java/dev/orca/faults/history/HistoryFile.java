package dev.orca.faults.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orca.faults.BadInputException;
import dev.orca.faults.TextFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A history as JSON lines: a header, then events and operations. The header counts the lines that follow, because a
 * history that lost its end could pass a check that the whole would fail.
 */
public final class HistoryFile {
    public static final String NAME = "history.jsonl";

    private static final int FORMAT = 1;
    private static final long MAX_BYTES = 256L << 20;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_DEFAULT, JsonInclude.Include.ALWAYS))
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .build();

    private HistoryFile() {}

    public static void write(History history, Path file) throws IOException {
        ObjectNode header = JSON.createObjectNode()
                .put("orcaHistory", FORMAT)
                .put("entries", history.events().size() + history.operations().size());
        header.setAll(JSON.<ObjectNode>valueToTree(history.header()));
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(header + "\n");
            for (Event event : history.events()) {
                out.write(JSON.writeValueAsString(event) + "\n");
            }
            for (Operation operation : history.operations()) {
                out.write(JSON.writeValueAsString(operation) + "\n");
            }
        }
    }

    public static History read(Path file) {
        List<String> lines = TextFile.lines(file, MAX_BYTES);
        History.Header header = null;
        int entries = 0;
        List<Operation> operations = new ArrayList<>();
        List<Event> events = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            if (lines.get(index).isBlank()) {
                continue;
            }
            try {
                if (!(JSON.readTree(lines.get(index)) instanceof ObjectNode object)) {
                    throw new IllegalArgumentException("expected a JSON object");
                }
                if (header == null) {
                    entries = object.path("entries").asInt();
                    header = header(object);
                } else if (object.has("type")) {
                    Event event = JSON.treeToValue(object, Event.class);
                    requireServer(event.server(), header);
                    events.add(event);
                } else {
                    Operation operation = JSON.treeToValue(object, Operation.class);
                    requireServer(operation.server(), header);
                    operations.add(operation);
                }
            } catch (JsonProcessingException e) {
                throw BadInputException.at(file, index + 1, reason(e));
            } catch (IllegalArgumentException e) {
                throw BadInputException.at(file, index + 1, String.valueOf(e.getMessage()));
            }
        }
        if (header == null) {
            throw BadInputException.at(file, 1, "the file is empty");
        }
        int found = operations.size() + events.size();
        if (found != entries) {
            throw BadInputException.at(
                    file, lines.size(), "the header promises " + entries + " entries, but there are " + found);
        }
        return new History(header, operations, events);
    }

    private static History.Header header(ObjectNode object) throws JsonProcessingException {
        JsonNode format = object.remove("orcaHistory");
        if (format == null) {
            throw new IllegalArgumentException("not a history: the first line must hold \"orcaHistory\"");
        }
        if (format.asInt() != FORMAT) {
            throw new IllegalArgumentException("history format " + format + " is unknown; this Orca reads " + FORMAT);
        }
        object.remove("entries");
        return JSON.treeToValue(object, History.Header.class);
    }

    private static void requireServer(int server, History.Header header) {
        if (server < 0 || server > header.servers()) {
            throw new IllegalArgumentException("there is no server " + server + " among " + header.servers());
        }
    }

    private static String reason(JsonProcessingException e) {
        if (e instanceof UnrecognizedPropertyException unknown) {
            return "unknown field \"" + unknown.getPropertyName() + "\"";
        }
        if (e instanceof InvalidFormatException invalid && !invalid.getPath().isEmpty()) {
            return "\"" + invalid.getValue() + "\" is no valid "
                    + invalid.getPath().get(0).getFieldName();
        }
        if (e.getCause() instanceof RuntimeException refusal) {
            return Objects.requireNonNullElse(refusal.getMessage(), "a value is null");
        }
        return "not valid JSON for an event or an operation";
    }
}
