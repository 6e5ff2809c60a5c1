package dev.orca.server.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class ReplyBodyTest {
    @Test
    void aLargeValueIsSentAndChargedAsTheArrayThatItIs() {
        byte[] value = new byte[100_000];
        ReplyBody body = new ReplyBody();
        body.addValue(value);
        body.addValue(new byte[10]);
        body.addValue(value);

        ByteBuffer[] parts = body.behind(new byte[16]);

        assertThat(new Message(false, 0).with(parts).sharedArrays())
                .hasSize(2)
                .allSatisfy(array -> assertThat(array).isSameAs(value));
    }
}
