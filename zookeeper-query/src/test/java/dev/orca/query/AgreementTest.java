package dev.orca.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.orca.tree.Tree;
import dev.orca.tree.Txn;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** An index of any version, a walk and a client's own filter find the same children. */
class AgreementTest {
    private static final List<String> SCALARS = List.of(
            "\"a\"",
            "\"a b\"",
            "\"é\"",
            "\"5\"",
            "\"5.0\"",
            "5",
            "5.0",
            "50e-1",
            "-0",
            "0.0",
            "true",
            "\"true\"",
            "null",
            "\"\"",
            "[5]",
            "{}");
    private static final List<String> WANTED = List.of("a", "a b", "é", "5", "5.0", "0", "true", "null", "");
    private static final List<String> SHAPES = List.of(
            "{\"s\":%s}",
            "{\"n\":{\"s\":%s},\"s\":5}",
            "{\"s\":\"a\",\"s\":%s}",
            "{\"s\":%s} x",
            "{\"s\":%s",
            "[{\"s\":%s}]",
            "%s",
            "{\"x\":[{\"s\":5}],\"n\":%s}");

    private record Child(String value, boolean hidden) {}

    private record Version(Tree tree, SortedMap<String, Child> model, Indexes indexes) {}

    @Property(seed = "1", tries = 25)
    void onRandomHistories(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Store store = new Store().declare("flat", "s").declare("nested", "n.s");
        SortedMap<String, Child> model = new TreeMap<>();
        List<Version> versions = new ArrayList<>();
        Indexes indexes = Indexes.NONE;
        int names = random.nextBoolean() ? 30 : 3000;
        for (int round = 0; round < 8; round++) {
            for (int writes = random.nextInt(random.nextBoolean() ? 5 : names); writes >= 0; writes--) {
                change(store, model, random, "abé".charAt(random.nextInt(3)) + "+&" + random.nextInt(names), round > 4);
            }
            indexes = store.follow(indexes, Long.MAX_VALUE);
            versions.add(new Version(store.tree(), new TreeMap<>(model), indexes));
        }
        for (int i = 0; i < 25; i++) {
            Version version = pick(random, versions);
            String field = random.nextBoolean() ? "s" : "n.s";
            String wanted = pick(random, WANTED);
            String prefix = pick(random, List.of("", "", "b", "é+&1"));
            String terms = "where=%s:%s&prefix=%s&limit=%d"
                    .formatted(field, Store.encode(wanted), Store.encode(prefix), 1 + random.nextInt(names / 10));
            List<String> filtered = version.model.entrySet().stream()
                    .filter(child -> child.getKey().startsWith(prefix)
                            && !child.getValue().hidden
                            && has(child.getValue().value, field, wanted))
                    .map(Map.Entry::getKey)
                    .toList();
            Indexes ofAnyVersion = pick(random, versions).indexes;

            assertThat(store.answer(terms, version.tree, ofAnyVersion).indexed())
                    .isTrue();
            assertThat(store.names(terms, version.tree, ofAnyVersion)).as(terms).isEqualTo(filtered);
            assertThat(store.names(terms, version.tree, Indexes.NONE)).as(terms).isEqualTo(filtered);
        }
        assertThat(indexes.heapBytes()).isEqualTo(store.indexes().heapBytes());
    }

    private static void change(Store store, Map<String, Child> model, Random random, String name, boolean shrinking) {
        Child old = model.get(name);
        int dice = random.nextInt(10);
        if (dice < (shrinking ? 8 : 1)) {
            store.apply(new Txn.Delete("/p/" + name));
            model.remove(name);
        } else if (old != null && dice == 9) {
            store.apply(new Txn.SetAcl("/p/" + name, old.hidden ? Store.OWN : Store.HIDDEN, 1));
            model.put(name, new Child(old.value, !old.hidden));
        } else {
            String value = pick(random, SHAPES).formatted(pick(random, SCALARS)) + " ".repeat(random.nextInt(2) * 300);
            store.put("/p/" + name, value);
            model.put(name, new Child(value, old != null && old.hidden));
        }
    }

    private static boolean has(String value, String field, String wanted) {
        try {
            JsonNode found = Store.JSON
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(value)
                    .at("/" + field.replace('.', '/'));
            return found.isNumber()
                    ? wanted.matches("[\\d.]+") && found.decimalValue().compareTo(new BigDecimal(wanted)) == 0
                    : found.isValueNode() && found.asText().equals(wanted);
        } catch (IOException e) {
            return false;
        }
    }

    private static <T> T pick(Random random, List<T> all) {
        return all.get(random.nextInt(all.size()));
    }
}
