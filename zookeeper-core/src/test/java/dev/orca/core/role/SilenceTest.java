package dev.orca.core.role;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.core.wire.Link;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class SilenceTest {
    private long receivedBytes;

    private final Silence silence = new Silence((Link) Proxy.newProxyInstance(
            Link.class.getClassLoader(), new Class<?>[] {Link.class}, (link, method, arguments) -> receivedBytes));

    @Test
    void endsWithTheFirstByte() {
        pass(5, false);
        assertThat(silence.isTooLong()).isFalse();
        pass(1, false);
        assertThat(silence.isTooLong()).isTrue();

        receivedBytes++;

        assertThat(silence.isTooLong()).isFalse();
    }

    @Test
    void aPacketThatTricklesInIsNoSilence() {
        for (int piece = 0; piece < 10; piece++) {
            receivedBytes += 1400;
            pass(6, false);
            assertThat(silence.isTooLong()).isFalse();
        }
    }

    @Test
    void anExcusedPeriodStartsTheCountAgain() {
        pass(5, false);
        pass(1, true);
        pass(5, false);

        assertThat(silence.isTooLong()).isFalse();
    }

    private void pass(int periods, boolean excused) {
        for (int period = 0; period < periods; period++) {
            silence.floorPeriodPassed(excused);
        }
    }
}
