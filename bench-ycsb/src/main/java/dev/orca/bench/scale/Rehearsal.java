package dev.orca.bench.scale;

import dev.orca.bench.emulator.Crowd;
import dev.orca.bench.emulator.Register;
import dev.orca.bench.system.Wait;
import java.io.IOException;
import java.time.Duration;

/** Takes the voters down every path that the cases will, as hard at each size, so that they have compiled it as a server in use has. */
record Rehearsal(ScalePlan plan, Lineup lineup, Voters voters, Register register) {
    /** Few, since each gets every transaction. */
    private static final int MOST_OBSERVERS = 10;

    private static final int SESSIONS = 20_000;
    private static final int REQUESTS_PER_SECOND = 3000;
    private static final Duration STRETCH = Duration.ofSeconds(2);

    void run(int size) throws IOException, InterruptedException {
        if (plan.warmUp().isZero()) {
            return;
        }
        int observers = Math.min(size, MOST_OBSERVERS);
        long start = System.nanoTime();
        try (Crowd crowd = new Crowd(voters.venue(), observers, 1, register);
                Writer writer = new Writer(voters.ensemble().awaitLeader(), register, lineup)) {
            crowd.gather(plan.patience());
            while (System.nanoTime() - start < plan.warmUp().toNanos()) {
                crowd.openSessions(SESSIONS / observers);
                crowd.settle(plan.patience());
                crowd.cutOff().run();
                crowd.settle(plan.patience());
                crowd.startReading(REQUESTS_PER_SECOND / observers);
                writer.writeFor(STRETCH, REQUESTS_PER_SECOND);
                crowd.stopReading();
                crowd.loseClients();
                Wait.until("the rehearsal's sessions to expire", plan.patience(), () -> crowd.liveSessions() == 0);
            }
        }
    }
}
