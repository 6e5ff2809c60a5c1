package dev.orca.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ParserTest {
    private static final List<String> PIECES = List.of(
            "where=",
            "with=",
            "limit=",
            "after=",
            "prefix=",
            "&",
            "&",
            "=",
            ":",
            ".",
            ",",
            "%",
            "%2",
            "%2E",
            "%3A",
            "%00",
            "%ff",
            "%-1",
            "+",
            "/",
            "/zookeeper/orca/query/",
            "s",
            "data",
            "stat",
            "1",
            "0",
            "-",
            "e",
            "99999999",
            "\"",
            "\\",
            "\ud800",
            "\0",
            "é",
            " ");

    private final Store store = new Store()
            .declare("i", "s")
            .put("/p/a", "{\"s\":1e99999999}")
            .put("/p/b", "{\"s\":1e9999999999999}")
            .put("/p/c", "{\"s\":" + "[".repeat(5000));
    private final Indexes indexes = store.indexes();

    @Property(seed = "1", tries = 200)
    void anyTextGetsAPageOrAnError(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        for (int i = 0; i < 200; i++) {
            String terms = random.ints(random.nextInt(9), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            terms = (random.nextBoolean() ? "where=s:" : "") + terms;

            JsonNode reply = Store.JSON.readTree(
                    store.answer(terms, store.tree(), indexes).json());

            assertThat(reply.has("children") ^ reply.has("error")).as(terms).isTrue();
            assertThat(reply).as(terms).isEqualTo(store.page(terms));
            String path = "/p/zookeeper/orca/query/" + terms;
            if (reply.has("children") && Query.parse(path).readsChildren()) {
                assertThat(Query.mayReadChildren(path)).isTrue();
            }
        }
    }

    @Example
    void anErrorNamesWhatIsWrong() throws IOException {
        Map<String, String> errors = Map.of(
                "wher=s:1",
                "unknown term 'wher'",
                "limit=0",
                "limit: expected 1 to 10000, found '0'",
                "limit=10001",
                "found '10001'",
                "limit=1&limit=2",
                "limit is given twice",
                "where=s",
                "expected FIELD:VALUE",
                "where=a..b:1",
                "the field 'a..b'",
                "with=acl",
                "found 'acl'",
                "prefix=100%",
                "'100%' has a %",
                "stat",
                "expected TERM=VALUE, found 'stat'",
                "where=s:1&".repeat(9),
                "over 8 times");
        for (Map.Entry<String, String> error : errors.entrySet()) {
            assertThat(store.page(error.getKey()).get("error").asText()).contains(error.getValue());
        }
        assertThat(Answer.to("/q/zookeeper/orca/query", store.tree(), indexes, store)
                        .json())
                .asString()
                .contains("no znode '/q'");
    }
}
