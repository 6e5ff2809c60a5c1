package dev.orca.saucr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.saucr.Standing.Found;
import dev.orca.saucr.Standing.Note;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.statistics.Statistics;

class MarkerTest {
    enum Event {
        APPEND,
        FLUSH,
        LEADER_SAYS_FAST,
        LEADER_SAYS_SLOW,
        MARKER_FORCED,
        TIME_PASSES
    }

    @Property(seed = "1", tries = 300)
    void whateverIsAcknowledgedFromMemoryIsUnderAMarkerOnDisk(@ForAll @Size(60) List<Event> events) {
        Marker marker = new Marker(Duration.ofMillis(50));
        Marker.Write underWay = Marker.Write.NONE;
        boolean surelySet = false;
        boolean vouchedFromMemory = false;
        long received = 0;
        long persisted = 0;
        long now = 1;
        for (Event event : events) {
            switch (event) {
                case APPEND -> {
                    received++;
                    marker.appended(now);
                }
                case FLUSH -> persisted = received;
                case LEADER_SAYS_FAST -> marker.leaderSays(true, now);
                case LEADER_SAYS_SLOW -> marker.leaderSays(false, now);
                case TIME_PASSES -> now += Duration.ofMillis(40).toNanos();
                case MARKER_FORCED -> {
                    if (underWay != Marker.Write.NONE) {
                        surelySet = underWay == Marker.Write.SET;
                        underWay = Marker.Write.NONE;
                        marker.written();
                    }
                }
            }
            Marker.Write write = marker.advance(received, persisted, now);
            if (write != Marker.Write.NONE) {
                assertThat(underWay).isEqualTo(Marker.Write.NONE);
                underWay = write;
                surelySet = false;
            }
            if (marker.vouched() > persisted) {
                vouchedFromMemory = true;
                assertThat(surelySet).isTrue();
            }
        }
        Statistics.collect(vouchedFromMemory);
        Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 30));
    }

    @Example
    void aDiskThatTakesLongerThanTheIdleTimeToSetTheMarkerStillGetsToVouch() {
        Marker marker = new Marker(Duration.ofMillis(50));
        marker.leaderSays(true, 1);
        marker.appended(1);
        assertThat(marker.advance(1, 0, 1)).isEqualTo(Marker.Write.SET);

        long later = Duration.ofSeconds(4).toNanos();
        marker.written();
        marker.leaderSays(true, later);

        assertThat(marker.advance(1, 0, later)).isEqualTo(Marker.Write.NONE);
        assertThat(marker.vouched()).isEqualTo(1);
    }

    @Example
    void onlyAClearMarkerOrAMatchingNoteMakesAServerIntact() {
        assertThat(Standing.atStart(new Found.Clear(), Note.NONE, 5)).isEqualTo(Standing.INTACT);
        assertThat(Standing.atStart(new Found.Set(7), new Note(7, 5), 5)).isEqualTo(Standing.INTACT);

        assertThat(List.of(
                        Standing.atStart(new Found.Set(7), Note.NONE, 5),
                        Standing.atStart(new Found.Set(7), new Note(8, 5), 5),
                        Standing.atStart(new Found.Set(7), new Note(7, 6), 5),
                        Standing.atStart(new Found.Set(0), Note.NONE, 5),
                        Standing.atStart(new Found.Unreadable(), new Note(7, 5), 5)))
                .containsOnly(Standing.RECOVERING);
    }
}
