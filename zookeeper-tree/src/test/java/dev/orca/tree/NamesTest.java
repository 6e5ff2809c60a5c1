package dev.orca.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class NamesTest {
    private static final byte[] LETTERS = {0, 1, 'a', (byte) 0x80, (byte) 0xff};

    @Test
    void theOrderIsThatOfTheBytesWhateverTheNamesShare() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 500; round++) {
            byte[] common = bytes(random, random.nextInt(12));
            List<Object> cells = new ArrayList<>();
            for (int left = random.nextInt(1, 300); left > 0; left--) {
                byte[] name = bytes(random, random.nextInt(round % 2 == 0 ? common.length : 0, 20));
                System.arraycopy(common, 0, name, 0, Math.min(name.length, common.length));
                cells.add(Cell.open(name, 0, name.length, 0));
            }
            List<Object> expected = new ArrayList<>(cells);
            expected.sort((a, b) -> Cell.compare((byte[]) a, (byte[]) b));

            Names.sort(cells);

            assertThat(Arrays.deepEquals(cells.toArray(), expected.toArray()))
                    .as("round %d", round)
                    .isTrue();
        }
    }

    private static byte[] bytes(SplittableRandom random, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = LETTERS[random.nextInt(LETTERS.length)];
        }
        return bytes;
    }
}
