package dev.orca.bench.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.orca.bench.load.Operation;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The znodes that are searched and written, and the state that each should be in. Safe for any thread. */
final class Jobs {
    static final String PARENT = "/jobs";
    static final String FIELD = "state";
    static final String FAILED = "failed";
    static final int VALUE_BYTES = 200;

    /** One in so many has failed, and is never written. The others go round as many steps. */
    private static final int SPACING = 1000;

    /** A prime above any count, so steps of this size visit all of a writer's jobs, and seldom two neighbours. */
    private static final long STRIDE = 2_654_435_761L;

    private static final JsonFactory JSON = new JsonFactory();

    private final int count;
    private final AtomicIntegerArray writes;

    Jobs(int count) {
        this.count = count;
        this.writes = new AtomicIntegerArray(count);
    }

    int count() {
        return count;
    }

    /** Of one length, so that names are in the order of their numbers. */
    static String name(int job) {
        return "job-" + (10_000_000 + job);
    }

    static String step(int number) {
        return "step-" + number % SPACING;
    }

    byte[] value(int job) {
        String head = "{\"id\":" + job + ",\"owner\":{\"team\":\"team-" + job % 50 + "\"},\"" + FIELD + "\":\""
                + state(job) + "\",\"priority\":" + job % 10 + ",\"command\":\"";
        return (head + "x".repeat(VALUE_BYTES - head.length() - 2) + "\"}").getBytes(UTF_8);
    }

    List<Integer> in(String state) {
        return IntStream.range(0, count)
                .filter(job -> state(job).equals(state))
                .boxed()
                .toList();
    }

    /** Endless writes that each change a state. A job has one writer, so the order of its writes is known. */
    Supplier<Operation> changes(int writer, int writers) {
        int[] own = IntStream.range(0, count)
                .filter(job -> job % writers == writer && !hasFailed(job))
                .toArray();
        AtomicInteger sent = new AtomicInteger();
        return () -> {
            int job = own[Math.floorMod(sent.getAndIncrement() * STRIDE, own.length)];
            writes.incrementAndGet(job);
            return Operation.update(name(job), value(job));
        };
    }

    /** A client's own filter, which reads no further than the field. */
    static boolean isIn(String state, byte[] value) {
        try (JsonParser json = JSON.createParser(value)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                if (name.equals(FIELD)) {
                    return json.getText().equals(state);
                }
                json.skipChildren();
            }
            return false;
        } catch (IOException notJson) {
            return false;
        }
    }

    private String state(int job) {
        return hasFailed(job) ? FAILED : step(job + writes.get(job));
    }

    private static boolean hasFailed(int job) {
        return job % SPACING == SPACING / 2;
    }
}
