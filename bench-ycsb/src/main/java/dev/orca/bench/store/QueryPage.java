package dev.orca.bench.store;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Orca's reply to a query. The client library reads these too, but blocks, which a driver must not.
 *
 * @param children null if the reply is an error, which {@code code} then names
 */
@JsonIgnoreProperties(ignoreUnknown = true)
record QueryPage(
        @Nullable List<Child> children,
        @Nullable String next,
        @Nullable String code) {
    private static final ObjectReader JSON = new ObjectMapper().readerFor(QueryPage.class);

    @SuppressWarnings("ArrayRecordComponent")
    record Child(String name, byte @Nullable [] data, boolean dataTooLarge) {}

    static QueryPage parse(byte[] reply) {
        try {
            return JSON.readValue(reply);
        } catch (IOException e) {
            return new QueryPage(null, null, "NotAPage");
        }
    }
}
