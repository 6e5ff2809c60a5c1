package dev.orca.server.patch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.zookeeper.common.PathTrie;
import org.apache.zookeeper.common.PathUtils;
import org.apache.zookeeper.server.OrcaPaths;
import org.junit.jupiter.api.Test;

class PathSplittingTest {
    @Test
    void everyShortPathSplitsAsInZooKeeper() {
        List<String> paths = new ArrayList<>(List.of(""));
        for (int index = 0; paths.get(index).length() < 7; index++) {
            for (char letter : "/ab ".toCharArray()) {
                paths.add(paths.get(index) + letter);
            }
        }
        for (String path : paths) {
            assertThat(OrcaPaths.topNamespace(path)).as(path).isEqualTo(PathUtils.getTopNamespace(path));
            assertThat(List.of(OrcaPaths.names(path)))
                    .as(path)
                    .isEqualTo(Stream.of(path.split("/"))
                            .filter(name -> !name.isBlank())
                            .toList());
        }
        assertThat(OrcaPaths.topNamespace(null)).isNull();
    }

    @Test
    void theNearestQuotaIsFound() {
        PathTrie quotas = new PathTrie();
        quotas.addPath("/a");
        quotas.addPath("/a/b/c");
        assertThat(quotas.findMaxPrefix("/a/b")).isEqualTo("/a");
        assertThat(quotas.findMaxPrefix("/a/b/c/d")).isEqualTo("/a/b/c");
        assertThat(quotas.findMaxPrefix("/ab")).isEqualTo("/");
    }
}
