package dev.orca.server.storage.snapshot;

import static dev.orca.server.storage.snapshot.SlicedForcing.SLICE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlicedForcingTest {
    @Test
    void forcesEachSliceOnceItIsWritten() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        List<Integer> forcedAt = new ArrayList<>();

        try (OutputStream out = new SlicedForcing(file, () -> forcedAt.add(file.size()))) {
            for (int quarter = 0; quarter < 9; quarter++) {
                out.write(new byte[SLICE_BYTES / 4]);
            }
        }

        assertThat(forcedAt).containsExactly(SLICE_BYTES, 2 * SLICE_BYTES);
    }
}
