package dev.orca.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.tree.Txn;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class PagesTest {
    private final Store store = new Store();

    @Test
    void aPageHasWhatWasAskedForAndACursorOnlyIfMoreFollows() throws IOException {
        store.put("/p/a\"<b>", "{\"k.k\":1}")
                .put("/p/b", null)
                .put("/p/c", "x")
                .apply(new Txn.SetAcl("/p/c", Store.HIDDEN, 1));

        assertThat(store.page("limit=2"))
                .hasToString("{\"children\":[{\"name\":\"a\\\"<b>\"},{\"name\":\"b\"}],\"next\":\"b\"}");
        assertThat(store.page("after=b&limit=1")).hasToString("{\"children\":[{\"name\":\"c\"}]}");
        assertThat(store.page("after=az&with=data&limit=1"))
                .hasToString("{\"children\":[{\"name\":\"b\",\"data\":null}]}");
        assertThat(store.page("where=k%2Ek%3A1&with=data,stat")
                        .at("/children/0")
                        .toString())
                .contains("\"data\":\"eyJrLmsiOjF9\"", "\"dataLength\":9");
    }

    @Test
    void largeValuesEndAPageEarlyAndNoneBreaksAClient() throws IOException {
        store.put("/p/a", "x".repeat(200_000))
                .put("/p/b", "x".repeat(200_000))
                .put("/p/c", "x".repeat(700_000))
                .put("/p/d", "x".repeat(1_000_000));

        assertThat(store.page("with=data").get("next").asText()).isEqualTo("a");
        assertThat(store.page("with=data&after=b").at("/children/0/data").binaryValue())
                .hasSize(700_000);
        assertThat(store.page("with=data&after=c"))
                .hasToString("{\"children\":[{\"name\":\"d\",\"dataTooLarge\":true}]}");
    }

    @Test
    void aPageThatFindsNothingStillEndsAndItsCursorShowsNoHiddenValue() throws IOException {
        store.declare("i", "s");
        for (int i = 0; i < 4 * Scan.BUDGET; i++) {
            String path = "/p/%06d".formatted(i);
            store.put(path, "{\"s\":%d}".formatted(i % 3 == 2 ? 1 : 0)).apply(new Txn.SetAcl(path, Store.HIDDEN, 1));
        }
        store.put("/p/z", "{\"s\":1}");
        Indexes indexes = store.indexes();

        byte[] ofMatches = store.answer("where=s:1", store.tree(), indexes).json();
        assertThat(Store.JSON.readTree(ofMatches).has("next")).isTrue();
        assertThat(ofMatches)
                .isEqualTo(store.answer("where=s:7", store.tree(), Indexes.NONE).json());
        assertThat(store.names("where=s:1", store.tree(), indexes)).containsExactly("z");
    }

    @Test
    void aClientCannotProbeOneHiddenValueByAddingIdentities() {
        store.declare("i", "s").put("/p/a", "{\"s\":1}").put("/p/b", "{}");
        store.apply(new Txn.SetAcl("/p/a", Store.HIDDEN, 1)).withIdentities(Scan.BUDGET);

        assertThat(store.answer("where=s:1", store.tree(), store.indexes()).json())
                .asString()
                .isEqualTo(new String(
                        store.answer("where=s:2", store.tree(), store.indexes()).json(), UTF_8));
    }

    @Test
    void norByPaddingTheMatchesWithHiddenChildrenOfItsOwn() {
        store.declare("i", "s").put("/p/victim", "{}").apply(new Txn.SetAcl("/p/victim", Store.HIDDEN, 1));
        for (int i = 0; i < Scan.BUDGET / 2; i++) {
            store.put("/p/" + i, "{\"s\":1}").apply(new Txn.SetAcl("/p/" + i, Store.HIDDEN, 1));
        }
        Answer ofWrongGuess = store.answer("where=s:1", store.tree(), store.indexes());
        Answer ofRightGuess = store.put("/p/victim", "{\"s\":1}").answer("where=s:1", store.tree(), store.indexes());

        assertThat(ofRightGuess.json()).isEqualTo(ofWrongGuess.json());
        assertThat(ofRightGuess.indexed()).isTrue();
    }

    @Test
    void aQueryDoesNotCopyMegabytesOfNamesThatItsIndexLacks() {
        Indexes indexes = store.declare("i", "s").indexes();
        for (int i = 0; i < 100; i++) {
            store.put("/p/" + i + "x".repeat(100_000), "{}");
        }

        assertThat(store.answer("where=s:1", store.tree(), indexes).indexed()).isFalse();
    }

    @Test
    void anIndexThatIsBadOrTooLargeCostsOnlySpeedAndComesBackWhenItFits() throws IOException {
        store.declare("fits", "rare")
                .declare("large", "s")
                .put(Indexes.PATH + "/typo", "{\"parent\":\"/p\",\"feild\":\"s\"}")
                .put(Indexes.PATH + "/z", "{\"parent\":\"/p\",\"field\":\"s\",\"servers\":[2]}");
        for (int i = 0; i < 100; i++) {
            store.put("/p/" + i, "{\"s\":1}");
        }
        Indexes indexes = store.follow(Indexes.NONE, 3000);

        assertThat(indexes.statuses().stream().map(Indexes.Status::state))
                .containsExactly(
                        Indexes.State.READY, Indexes.State.OVER_LIMIT, Indexes.State.BAD, Indexes.State.ELSEWHERE);
        assertThat(store.names("where=s:1", store.tree(), indexes)).hasSize(100);
        for (int i = 0; i < 50; i++) {
            store.apply(new Txn.Delete("/p/" + i));
        }
        assertThat(store.answer("where=s:1", store.tree(), store.follow(indexes, 3000))
                        .indexed())
                .isTrue();
    }
}
