package dev.orca.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.bench.load.FakeStore.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import site.ycsb.Status;

@Timeout(120)
class DriverTest {
    private final FakeStore store = new FakeStore();
    private final Tally tally = new Tally();
    private final Dataset dataset = new Dataset(100, 8);

    @Test
    void aClosedLoopKeepsItsWindowFull() {
        loop("A", false, 7);
        for (int i = 0; i < 50; i++) {
            assertThat(store.pending).hasSize(7);
            store.pending.remove().answer(Status.OK);
        }
        assertThat(tally.operations()).isEqualTo(50);
        assertThat(tally.latency().getTotalCount()).isEqualTo(50);
    }

    @Test
    void aFailedOperationIsAnErrorAndNoThroughput() {
        loop("C", false, 1);
        store.pending.remove().answer(Status.SERVICE_UNAVAILABLE);
        store.pending.remove().answer(Status.NOT_FOUND);
        assertThat(tally.errors()).isEqualTo(Map.of("SERVICE_UNAVAILABLE", 1L, "NOT_FOUND", 1L));
        assertThat(tally.operations()).isZero();
    }

    @Test
    void aScanMustFindItsStartKey() {
        ClosedLoop.start(List.of(store), 1, () -> new Operation("k", 1, 5, null, null, false), tally);
        assertThat(store.pending.element().kind()).isEqualTo("scan");
        store.pending.remove().reply().accept(Status.OK, new byte[1]);
        store.pending.remove().answer(Status.OK);
        assertThat(tally.operations()).isOne();
        assertThat(tally.errors()).isEqualTo(Map.of("NOT_FOUND", 1L));
    }

    @Test
    void aDeadConnectionEndsItsLoop() throws InterruptedException {
        ClosedLoop loop = loop("W", false, 1);
        store.usable = false;
        store.pending.remove().answer(Status.ERROR);
        loop.stop();
        assertThat(store.pending).isEmpty();
        assertThat(tally.errors()).containsKey(ClosedLoop.CLOSED);
    }

    @Test
    void readFirstIsOneOperationOfTwoRequests() {
        loop("W", true, 1);
        Request read = store.pending.remove();
        read.answer(Status.OK);
        assertThat(tally.operations()).isZero();
        Request update = store.pending.remove();
        update.answer(Status.OK);
        assertThat(List.of(read.kind(), update.kind())).containsExactly("read", "update");
        assertThat(update.key()).isEqualTo(read.key());
        assertThat(tally.operations()).isOne();
    }

    @Test
    void missingAFreshInsertIsCountedButIsNoError() {
        loop("D", false, 1);
        while (dataset.keysIssued() == dataset.records()
                || !store.pending.element().kind().equals("read")) {
            store.pending.remove().answer(Status.OK);
        }
        store.pending.remove().answer(Status.NOT_FOUND);
        assertThat(tally.missedInserts()).isOne();
        assertThat(tally.errors()).isEmpty();
    }

    @Test
    void atAFixedRateAStallShowsInEveryOperationThatWasDueDuringIt() throws Exception {
        int due = 3 * FixedRate.MAX_IN_FLIGHT;
        Duration length = Duration.ofMillis(300);
        FutureTask<Void> driver = new FutureTask<>(() -> {
            FixedRate.run(List.of(store), 10_000, length, dataset.operations(Workload.named("C"), false), tally);
            return null;
        });
        new Thread(driver).start();

        // The store stalls until the driver has given up on sending the rest.
        while (tally.latency().getTotalCount() + store.pending.size() < due) {
            Thread.sleep(10);
        }
        int sent = store.pending.size();
        store.pending.forEach(request -> request.answer(Status.OK));
        driver.get();

        assertThat(sent).isLessThanOrEqualTo(FixedRate.MAX_IN_FLIGHT);
        assertThat(tally.operations()).isEqualTo(sent);
        assertThat(tally.latency().getTotalCount()).isEqualTo(due);
        assertThat(tally.latency().getMinValue()).isGreaterThan(length.toNanos() / 1000 * 9 / 10);
    }

    private ClosedLoop loop(String workload, boolean readFirst, int inFlight) {
        return ClosedLoop.start(
                List.of(store), inFlight, dataset.operations(Workload.named(workload), readFirst), tally);
    }
}
