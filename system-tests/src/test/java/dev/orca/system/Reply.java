package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.zookeeper.KeeperException.Code;

/** The answer to one request, as text: its value, {@code OK}, or the name of its error code. */
final class Reply {
    static final String OK = Code.OK.name();
    static final String NO_NODE = Code.NONODE.name();
    static final String CONNECTION_LOSS = Code.CONNECTIONLOSS.name();

    /** Time enough for an answer that should not come to come all the same. Too short a time only weakens a test. */
    private static final Duration GRACE = Duration.ofMillis(250);

    private final String request;
    private final CompletableFuture<String> answer = new CompletableFuture<>();
    private volatile boolean succeeded;

    Reply(String request) {
        this.request = request;
    }

    void set(int code) {
        set(code, () -> OK);
    }

    void set(int code, Supplier<?> value) {
        succeeded = code == Code.OK.intValue();
        answer.complete(succeeded ? value.get().toString() : Code.get(code).name());
    }

    boolean isDone() {
        return answer.isDone();
    }

    void whenDone(Runnable action) {
        answer.thenRun(action);
    }

    String await() {
        try {
            return answer.get(Cluster.LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new AssertionError("no answer to " + request, e);
        }
    }

    /** Waits for an answer that is not an error. */
    String ok() {
        String value = await();
        assertThat(succeeded).as("%s failed with %s", request, value).isTrue();
        return value;
    }

    static void allowTimeFor(Collection<Reply> replies) {
        CompletableFuture.allOf(replies.stream().map(reply -> reply.answer).toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    static void assertHeld(Collection<Reply> replies) {
        allowTimeFor(replies);
        assertThat(replies)
                .filteredOn(Reply::isDone)
                .as("replies that should be held")
                .isEmpty();
    }

    @Override
    public String toString() {
        return request + " -> " + answer.getNow("(no answer yet)");
    }
}
