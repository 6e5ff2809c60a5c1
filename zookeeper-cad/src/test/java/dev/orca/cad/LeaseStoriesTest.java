package dev.orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Heartbeats are 50 ms apart at most, a lease lasts 200 ms, and removal takes 250 ms. */
class LeaseStoriesTest {
    private static final Mode DISK_WITH_LEASES = new Mode(WriteRule.DISK, ReadRule.ACTIVE_SET);

    @Test
    void onlyAReadOfAFreshChangeWaitsForTheDisk() {
        Stage stage = Stage.settled(Mode.CAD).write("/a").until(110);
        stage.read(2, "/b").read(2, "/a").until(120).read(3, "/a");

        assertThat(stage.transcript()).isEqualTo("""
                100 ms  > write /a, zxid 2
                100 ms  zxid 2 is acknowledged
                110 ms  > read /b on 2
                110 ms  2 answers: /b is absent
                110 ms  > read /a on 2
                111 ms  durable through 2
                111 ms  2 answers: /a has zxid 2
                120 ms  > read /a on 3
                120 ms  3 answers: /a has zxid 2
                """);
    }

    @Test
    void aSilentMemberHoldsWritesUpUntilItsLeaseIsSurelyOver() {
        Stage stage = Stage.settled(DISK_WITH_LEASES).cutOff(3).write("/a").until(200);
        stage.read(3, "/a").until(600).read(3, "/a").until(700).heal(3).until(2_000);

        assertThat(stage.transcript()).isEqualTo("""
                100 ms  > cut off 3
                100 ms  > write /a, zxid 2
                200 ms  > read /a on 3
                200 ms  3 answers: /a is absent
                246 ms  3 has no lease
                341 ms  zxid 2 is acknowledged
                341 ms  durable through 2
                341 ms  active set of 2
                600 ms  > read /a on 3
                700 ms  > heal 3
                700 ms  3 answers: /a has zxid 2
                1721 ms  3 has a lease
                1721 ms  active set of 3
                """);
    }

    @Test
    void aClosedSocketProvesNothing() {
        Stage stage = Stage.settled(DISK_WITH_LEASES).closeSocket(3).write("/a").until(600);

        assertThat(stage.transcript()).isEqualTo("""
                100 ms  > the leader's socket to 3 closes
                100 ms  > write /a, zxid 2
                246 ms  3 has no lease
                341 ms  zxid 2 is acknowledged
                341 ms  durable through 2
                341 ms  active set of 2
                """);
    }

    @Test
    void amongWritesADeadMemberIsWaitedForHalfAsLong() {
        Stage stage = Stage.settled(DISK_WITH_LEASES).write("/a").until(400);
        stage.forget();
        stage.closeSocket(3).write("/b").until(600);

        assertThat(stage.transcript()).isEqualTo("""
                400 ms  > the leader's socket to 3 closes
                400 ms  > write /b, zxid 3
                471 ms  3 has no lease
                496 ms  zxid 3 is acknowledged
                496 ms  durable through 3
                496 ms  active set of 2
                """);
    }

    @Test
    void aLeaseHandedBackHoldsNobodyUp() {
        Stage stage = Stage.settled(DISK_WITH_LEASES).handBack(3).closeSocket(3);
        stage.write("/a").until(110);

        assertThat(stage.transcript()).isEqualTo("""
                100 ms  > 3 hands its lease back
                100 ms  3 has no lease
                100 ms  active set of 2
                100 ms  > the leader's socket to 3 closes
                100 ms  > write /a, zxid 2
                101 ms  zxid 2 is acknowledged
                101 ms  durable through 2
                """);
    }

    @Test
    void aLeaderWithoutAQuorumStopsAnsweringForItselfAndForObservers() {
        Stage stage = Stage.settled(Mode.CAD_ASYNC).cutOff(2).cutOff(3).write("/a");
        stage.read(4, "/b").until(500).write("/c").read(1, "/b").read(4, "/b");
        stage.until(700).heal(2).until(720);

        assertThat(stage.transcript()).isEqualTo("""
                100 ms  > cut off 2
                100 ms  > cut off 3
                100 ms  > write /a, zxid 2
                100 ms  zxid 2 is acknowledged
                100 ms  > read /b on 4
                100 ms  4 answers: /b is absent
                245 ms  2 has no lease
                246 ms  3 has no lease
                291 ms  1 has no lease
                340 ms  active set of 2
                341 ms  active set of 1
                500 ms  > write /c, zxid 3
                500 ms  > read /b on 1
                500 ms  > read /b on 4
                700 ms  > heal 2
                700 ms  zxid 3 is acknowledged
                700 ms  1 answers: /b is absent
                700 ms  4 answers: /b is absent
                700 ms  1 has a lease
                700 ms  2 has a lease
                700 ms  active set of 2
                701 ms  durable through 3
                """);
    }

    @Test
    void aNewLeaderCommitsAndRevealsNothingWhileOldLeasesMayRun() {
        Stage stage = new Stage(Mode.CAD, 250).write("/a").read(2, "/b").until(350);

        assertThat(stage.transcript()).isEqualTo("""
                0 ms  > write /a, zxid 2
                0 ms  > read /b on 2
                250 ms  zxid 2 is acknowledged
                250 ms  durable through 1
                250 ms  2 answers: /b is absent
                250 ms  1 has a lease
                250 ms  active set of 1
                271 ms  2 has a lease
                271 ms  active set of 2
                272 ms  3 has a lease
                272 ms  active set of 3
                """);
    }
}
