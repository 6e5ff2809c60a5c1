package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageTest {
    private final Random random = new Random(1);

    @Test
    void threeLevelsGrowAndShrinkAndEachVersionKeepsItsEntries() {
        List<String> names = new ArrayList<>(
                IntStream.range(0, 60_000).mapToObj(i -> "n" + i).toList());
        Map<Page, List<String>> versions = new LinkedHashMap<>();
        TreeSet<String> expected = new TreeSet<>();
        Page page = Page.EMPTY;
        for (boolean growing : new boolean[] {true, false}) {
            Collections.shuffle(names, random);
            for (String name : names) {
                byte[] key = name.getBytes(UTF_8);
                assertEquals(growing, page.find(key, 0, key.length) == null, name);
                long burst = versions.size();
                page = growing ? page.with(cell(name), burst) : page.without(key, 0, key.length, burst);
                assertEquals(true, growing ? expected.add(name) : expected.remove(name));
                if (expected.size() % 5000 == 100) {
                    versions.put(page, List.copyOf(expected));
                }
            }
            assertThat(growing ? ((Page) page.slot(0)).isBottom() : !page.isEmpty())
                    .isFalse();
        }

        versions.forEach((version, entries) -> assertEquals(entries, namesIn(version)));
    }

    @Test
    void wrongTagsChangeNoAnswer() throws ReflectiveOperationException {
        List<Object> cells =
                IntStream.range(100, 200).<Object>mapToObj(i -> cell("n" + i)).toList();
        Page page = Page.of(cells, 0);
        assertThat(page.find(new byte[] {'n'}, 0, 1)).isNull();
        Field tags = Page.class.getDeclaredField("tags");
        tags.setAccessible(true);

        random.nextBytes((byte[]) tags.get(page));

        for (int i = 0; i < cells.size(); i++) {
            assertThat(page.find(("n" + (100 + i)).getBytes(UTF_8), 0, 4)).isSameAs(cells.get(i));
        }
    }

    private static byte[] cell(String name) {
        return Cell.seal(Cell.open(name.getBytes(UTF_8), 0, name.length(), 0));
    }

    private static List<String> namesIn(Page page) {
        List<String> names = new ArrayList<>();
        new Cursor(page).forEachRemaining(entry -> names.add(Cell.keyText((byte[]) entry, 0)));
        return names;
    }
}
