package dev.orca.tree;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.EphemeralType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeTest {
    @Test
    void aReaderOnAnotherThreadSeesEachMultiWholeOrNotAtAll() throws Exception {
        TreeWriter writer = Trees.with("/from", "/to");
        int tokens = 200;
        for (int i = 0; i < tokens; i++) {
            Trees.apply(writer, Trees.create("/from/" + i, null));
        }
        AtomicReference<Tree> newest = new AtomicReference<>(writer.publish());
        CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> {
            for (Set<Long> seen = new HashSet<>(); seen.size() < 20; ) {
                Tree tree = newest.get();
                assertEquals(
                        tokens,
                        tree.childNames("/from").size() + tree.childNames("/to").size());
                seen.add(tree.zxid());
            }
        });

        for (int i = 0; !reader.isDone(); i++) {
            boolean back = i / tokens % 2 == 1;
            Txn.Part take = new Txn.Delete((back ? "/to/" : "/from/") + i % tokens);
            Trees.apply(
                    writer, new Txn.Multi(List.of(take, Trees.create((back ? "/from/" : "/to/") + i % tokens, null))));
            if (i % 7 == 0) {
                newest.set(writer.publish());
            }
        }
        reader.get();
    }

    @Test
    void aNodeFoundInABurstDoesNotChangeWithIt() {
        TreeWriter writer = Trees.with("/a", "/a/b");
        Node found = writer.find("/a");

        Trees.apply(writer, Trees.create("/a/c", new byte[9]));

        assertThat(found.stat().numChildren()).isEqualTo(1);
        assertThat(found.descendants()).isEqualTo(1);
        assertThat(writer.find("/a").descendants()).isEqualTo(2);
    }

    @Test
    void aRangeStartsAtAnyName() {
        TreeWriter writer = Trees.with("/p");
        TreeSet<String> names = new TreeSet<>();
        Random random = new Random(1);
        while (names.size() < 2000) {
            String name = Integer.toString(random.nextInt(100_000), 7);
            if (names.add(name)) {
                Trees.apply(writer, Trees.create("/p/" + name, null));
            }
        }
        Tree tree = writer.publish();

        for (String name : names) {
            for (String from : List.of(name, name + "\0", name.substring(0, name.length() - 1))) {
                List<String> page = new ArrayList<>();
                for (Iterator<Node> range = tree.childrenOf("/p").from(from); range.hasNext() && page.size() < 3; ) {
                    page.add(range.next().name());
                }
                assertEquals(names.tailSet(from).stream().limit(3).toList(), page);
            }
        }
        assertThat(tree.childrenOf("/p/" + names.first()).from("")).isExhausted();
    }

    /** A server does not validate the path of a read. */
    @ParameterizedTest
    @ValueSource(strings = {"", "/", "//", "a", "aa", "/a/", "//a", "/a//b", "/a/b", "/a/b/", "/a/./b", "/a\0"})
    void oddPathsAreFoundExactlyWhenZooKeeperFindsThem(String path) throws IOException {
        Tree tree = Trees.with("/a", "/a/b").publish();

        assertThat(tree.find(path) != null)
                .isEqualTo(Oracle.load(Trees.snapshot(tree)).tree.getNode(path) != null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "a", "a/b", "/a/"})
    void aPathWithNoNameIsNeitherCreatedNorDeleted(String path) {
        TreeWriter writer = Trees.with("/a");
        long digest = writer.orcaDigest();

        assertThat(Trees.apply(writer, Trees.create(path, null)).outcome().error())
                .isEqualTo(Outcome.BAD_ARGUMENTS);
        assertThat(Trees.apply(writer, new Txn.Delete(path)).outcome().error()).isEqualTo(Outcome.BAD_ARGUMENTS);
        assertThat(writer.orcaDigest()).isEqualTo(digest);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nonsense", "count=x", "count="})
    void aQuotasUsageThatCannotBeReadIsCountedAgain(String text) {
        String usage = "/zookeeper/quota/a/zookeeper_stats";
        TreeWriter writer = Trees.with("/a", "/zookeeper/quota/a", "/zookeeper/quota/a/zookeeper_limits", usage);
        Trees.apply(writer, new Txn.SetData(usage, text.getBytes(UTF_8), 1));

        Trees.apply(writer, Trees.create("/a/b", new byte[5]));

        assertThat(writer.find(usage).value()).asString(UTF_8).isEqualTo("count=2,bytes=7");
    }

    @Test
    void orcasDigestSeesWhatZooKeepersMisses() {
        List<TreeWriter> writers = new ArrayList<>();
        for (Txn last : List.of(
                new Txn.SetAcl("/a", Acl.open(), 0),
                new Txn.SetAcl("/a", Acl.readOnly(), 0),
                new Txn.SetData("/zookeeper/own", null, 1))) {
            TreeWriter writer = Trees.with("/a", "/zookeeper/own");
            Trees.apply(writer, last);
            writers.add(writer);
        }

        assertThat(writers.stream().map(TreeWriter::zooKeeperDigest).distinct()).hasSize(1);
        assertThat(writers.stream().map(TreeWriter::orcaDigest)).doesNotHaveDuplicates();
    }

    @Test
    void orcasDigestIgnoresWhatHealthyServersDifferIn() {
        TreeWriter one = TreeWriter.empty(new TreeSettings(Owners.PLAIN, UTF_8));
        TreeWriter other = TreeWriter.empty(new TreeSettings(Owners.PLAIN, US_ASCII));
        one.setConfig(new byte[1], 1, 1000);
        other.setConfig(new byte[2], 2, 2000);
        Trees.apply(one, Trees.create("/é", null));
        Trees.apply(other, Trees.create("/é", null));

        assertThat(one.orcaDigest()).isEqualTo(other.orcaDigest());
        assertThat(one.zooKeeperDigest()).isNotEqualTo(other.zooKeeperDigest());
    }

    @Test
    void anAclKnowsWhatAnyoneMayDo() {
        List<Acl.Entry> entries = List.of(
                new Acl.Entry(ZooDefs.Perms.READ, "world", "anyone"),
                new Acl.Entry(ZooDefs.Perms.ALL, "digest", "anyone"),
                new Acl.Entry(ZooDefs.Perms.ALL, "custom", null));
        Acl acl = Acl.of(entries);

        assertThat(acl.entries()).isEqualTo(entries);
        assertThat(acl.isOpen()).isFalse();
        assertThat(Acl.of(entries.subList(1, 2)).isOpen()).isFalse();
        assertThat(Acl.of(List.of()).isOpen()).isFalse();
        assertThat(Acl.open().isOpen()).isTrue();
    }

    @Test
    void aTtlIsMarkedAsZooKeeperMarksIt() {
        long longest = EphemeralType.TTL.maxValue();
        TreeWriter writer = TreeWriter.empty(new TreeSettings(Owners.EXTENDED, UTF_8));
        Trees.apply(writer, Trees.create("/a", null, Owners.ttl(longest)));

        assertThat(writer.find("/a").lifetime()).isEqualTo(Lifetime.TTL);
        assertThat(writer.find("/a").storedStat().owner()).isEqualTo(EphemeralType.TTL.toEphemeralOwner(longest));
        assertThatThrownBy(() -> Owners.ttl(longest + 1)).isInstanceOf(IllegalArgumentException.class);
    }
}
