package dev.orca.server.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.orca.core.wire.Packet;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.quorum.QuorumPacket;

class PacketCodecTest {
    @Property(seed = "1", tries = 150)
    void writesTheBytesThatZooKeeperWrites(@ForAll long seed) throws IOException {
        QuorumPacket packet = packet(seed);
        ByteArrayOutputStream jute = new ByteArrayOutputStream();
        BinaryOutputArchive.getArchive(jute).writeRecord(packet, "packet");

        assertThat(bytesOf(List.of(packet))).isEqualTo(jute.toByteArray());
    }

    @Property(seed = "2", tries = 100)
    void readsAStreamHoweverItIsCutUp(
            @ForAll @Size(max = 5) List<Long> seeds, @ForAll @IntRange(min = 1, max = 64) int piece)
            throws IOException {
        List<QuorumPacket> packets = seeds.stream().map(PacketCodecTest::packet).toList();
        byte[] stream = bytesOf(packets);
        ByteBuf arrived = Unpooled.buffer();
        List<QuorumPacket> read = new ArrayList<>();
        for (int at = 0; at < stream.length; at += piece) {
            arrived.writeBytes(stream, at, Math.min(piece, stream.length - at));
            for (Packet next = PacketCodec.read(arrived); next != null; next = PacketCodec.read(arrived)) {
                read.add(PacketCodec.toJute(next));
            }
        }

        assertThat(read).hasSameSizeAs(packets);
        assertThat(bytesOf(read)).isEqualTo(stream);
    }

    @Property(seed = "3", tries = 60)
    void aGarbledPacketCostsLittleAndFailsOnlyWithALimit(@ForAll long seed, @ForAll byte noise) {
        QuorumPacket packet = packet(seed);
        byte[] whole = bytesOf(List.of(packet));
        for (int at = 0; at < whole.length; at++) {
            ByteBuf garbled = Unpooled.copiedBuffer(whole).setByte(at, noise);
            long before = Allocation.soFar();
            try {
                Packet read = PacketCodec.read(garbled);
                assertThat(Allocation.soFar() - before).isLessThan(Allocation.LIMIT_BYTES);
                assertThat(garbled.readerIndex() > 0).isEqualTo(read != null);
            } catch (IOException e) {
                assertThat(e.getMessage())
                        .containsAnyOf("the limit is", "take over")
                        .hasLineCount(1);
            }
        }
    }

    @Example
    void aLengthPastTheLimitIsRefusedBeforeItsBytesArrive() throws IOException {
        assertThat(PacketCodec.read(headOf(Limits.MAX_DATA_BYTES))).isNull();
        assertThatIOException().isThrownBy(() -> PacketCodec.read(headOf(Limits.MAX_DATA_BYTES + 1)));
        assertThatIOException().isThrownBy(() -> PacketCodec.read(headOf(-2)));
        assertThatIOException()
                .isThrownBy(() -> PacketCodec.read(headOf(0).writeInt(Integer.MAX_VALUE)))
                .withMessageContaining("2147483647 identities");
    }

    @Example
    void aSenderCanTellWhichIdentitiesTheReaderWouldRefuse() throws IOException {
        List<Id> tooLarge = Collections.nCopies(3, new Id("digest", "名".repeat(Limits.MAX_DATA_BYTES / 8)));
        List<Id> tooMany = Collections.nCopies(65_537, new Id("", ""));
        for (List<Id> ids : List.of(tooLarge, tooMany)) {
            assertThat(PacketCodec.canCarry(ids)).isFalse();
            assertThatIOException().isThrownBy(() -> PacketCodec.read(carrying(ids)));

            List<Id> fewer = ids.subList(1, ids.size());
            assertThat(PacketCodec.canCarry(fewer)).isTrue();
            assertThat(PacketCodec.read(carrying(fewer))).isNotNull();
        }
    }

    /** From a seed, since jqwik hashes its values and ZooKeeper's records cannot hash their null fields. */
    private static QuorumPacket packet(long seed) {
        Random random = new Random(seed);
        List<String> texts = Arrays.asList(null, "", "ip", "digest", "größe", "名前");
        byte[] data = new byte[random.nextInt(41)];
        random.nextBytes(data);
        List<Id> ids = new ArrayList<>();
        for (int left = random.nextInt(4); left > 0; left--) {
            ids.add(new Id(texts.get(random.nextInt(texts.size())), texts.get(random.nextInt(texts.size()))));
        }
        return new QuorumPacket(
                random.nextInt(),
                random.nextLong(),
                random.nextInt(5) == 0 ? null : data,
                random.nextInt(3) == 0 ? null : ids);
    }

    private static ByteBuf carrying(List<Id> ids) {
        return Unpooled.wrappedBuffer(bytesOf(List.of(new QuorumPacket(Packet.REQUEST, -1, null, ids))));
    }

    private static ByteBuf headOf(int dataBytes) {
        return Unpooled.buffer().writeInt(Packet.PROPOSAL).writeLong(1).writeInt(dataBytes);
    }

    private static byte[] bytesOf(List<QuorumPacket> packets) {
        ByteBuf out = Unpooled.buffer();
        packets.forEach(packet -> PacketCodec.write(PacketCodec.fromJute(packet), out));
        return ByteBufUtil.getBytes(out);
    }
}
