package dev.orca.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;

/** A request or its reply, in a packet of ZooKeeper's client protocol. The body is JSON, or bytes that the verb explains. */
public final class OperatorMessage implements Record {
    /** "OR", and the version. ZooKeeper answers it with {@code Unimplemented}. */
    public static final int OP_CODE = 0x4f52_0001;

    /** Of a backup or a restore. It fits the smallest {@code jute.maxbuffer} that is in common use. */
    public static final int PART_BYTES = 60 << 10;

    private static final String DONE = "DONE";
    private static final String REFUSED = "REFUSED";
    private static final int MAX_ARGUMENT_BYTES = 64 << 10;

    private String word = "";
    private byte[] body = {};

    /** Loading it takes a while, which a server's loop must not spend. */
    private static final class Json {
        static final ObjectMapper MAPPER =
                new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    }

    public OperatorMessage() {}

    private OperatorMessage(String word, Object content) {
        this.word = word;
        try {
            this.body = content instanceof byte[] bytes ? bytes : Json.MAPPER.writeValueAsBytes(content);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static OperatorMessage request(Verb verb, Object argument) {
        return new OperatorMessage(verb.name(), argument);
    }

    static OperatorMessage done(Object result) {
        return new OperatorMessage(DONE, result);
    }

    static OperatorMessage refused(String reason) {
        return new OperatorMessage(REFUSED, reason.getBytes(UTF_8));
    }

    Optional<Verb> verb() {
        return Stream.of(Verb.values()).filter(verb -> verb.name().equals(word)).findAny();
    }

    <T> T argument(Class<T> type) throws IOException {
        if (body.length > MAX_ARGUMENT_BYTES) {
            throw new IOException("the request has over " + MAX_ARGUMENT_BYTES + " bytes");
        }
        return body(type);
    }

    /** Why the server did not do it. */
    public Optional<String> refusal() {
        return word.equals(DONE) ? Optional.empty() : Optional.of(new String(body, UTF_8));
    }

    public <T> T body(Class<T> type) throws IOException {
        return type == byte[].class ? type.cast(body) : Json.MAPPER.readValue(body, type);
    }

    @Override
    public void serialize(OutputArchive archive, String tag) throws IOException {
        archive.writeString(word, "word");
        archive.writeBuffer(body, "body");
    }

    @Override
    public void deserialize(InputArchive archive, String tag) throws IOException {
        word = Objects.requireNonNullElse(archive.readString("word"), "");
        body = Objects.requireNonNullElse(archive.readBuffer("body"), body);
    }
}
