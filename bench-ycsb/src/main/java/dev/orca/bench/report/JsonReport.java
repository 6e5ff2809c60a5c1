package dev.orca.bench.report;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orca.bench.result.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Every single run as JSON, from which the other reports can be made again. */
public final class JsonReport {
    private static final int MAX_BYTES = 64 << 20;
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL));

    private JsonReport() {}

    public static String render(Record report) throws IOException {
        return MAPPER.writeValueAsString(report) + "\n";
    }

    public static Report read(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
            throw new IOException(file + " is not a file of 64 MB or less");
        }
        try {
            JsonNode json = MAPPER.readTree(Files.readAllBytes(file));
            if (json.path("format").asInt() != Report.FORMAT) {
                throw new IOException(file + " is not a report of orca bench in format " + Report.FORMAT);
            }
            // Format 1 began without this figure.
            json.findParents("driverCpuMicrosPerOp")
                    .forEach(run -> ((ObjectNode) run).putIfAbsent("coreCpuMicrosPerOp", NullNode.getInstance()));
            return MAPPER.treeToValue(json, Report.class);
        } catch (JsonProcessingException e) {
            String cause = e.getOriginalMessage().lines().findFirst().orElse("");
            throw new IOException(file + " is not a report of orca bench: " + cause, e);
        }
    }
}
