package dev.orca.faults.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orca.faults.history.JobStages;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.zookeeper.KeeperException.Code;

/** One query for the jobs in a stage, a page at a time, as an unmodified client sends it. */
final class Pager {
    private static final int MAX_LIMIT = 20;

    final int stage;

    private final Session session;
    private final String field;
    private final int limit;
    private final List<Long> jobs = new ArrayList<>();
    private String cursor = "";
    private String error = "";
    private int pages;
    private boolean done;

    Pager(Session session, String field, int stage, int limit) {
        this.session = session;
        this.field = field;
        this.stage = stage;
        this.limit = limit;
    }

    /** Fetches a page a round, so that writes, faults and moves to other servers fall between the pages. */
    static Client client(Session session) {
        return new Client() {
            private Pager pager = any(session);
            private Call call = session.begin(Kind.QUERY, JobBoard.KEY);

            @Override
            public void round() {
                if (pager.pages == 0) {
                    call = session.begin(Kind.QUERY, JobBoard.KEY);
                }
                if (pager.turn(() -> pager.end(call)) && pager.done) {
                    pager = any(session);
                }
            }
        };
    }

    /** Returns whether every page came. */
    boolean finish() {
        boolean answered = true;
        while (answered && !done) {
            answered = turn(() -> {});
        }
        return answered;
    }

    int pages() {
        return pages;
    }

    boolean failed() {
        return !error.isEmpty();
    }

    void end(Call call) {
        call.version = stage;
        call.elements = jobs;
        call.detail = failed() ? error : "by " + field + ", in " + pages + " pages";
        call.end(failed() ? Outcome.FAILED : Outcome.OK);
    }

    private static Pager any(Session session) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String field = JobBoard.FIELDS.get(random.nextInt(JobBoard.FIELDS.size()));
        return new Pager(session, field, random.nextInt(JobStages.DELETED), 1 + random.nextInt(MAX_LIMIT));
    }

    /** Returns whether the page came. {@code atEnd} runs with the last answer, while the link still names its server. */
    private boolean turn(Runnable atEnd) {
        String terms =
                "where=" + field + ":" + stage + "&limit=" + limit + (cursor.isEmpty() ? "" : "&after=" + cursor);
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        session.link.zooKeeper.getData(
                session.scene.path(JobBoard.KEY) + "/zookeeper/orca/query/" + terms,
                false,
                (code, path, context, data, stat) -> {
                    if (code == Code.OK.intValue()) {
                        take(JobBoard.parse(data));
                    } else if (code == Code.NONODE.intValue()) {
                        fail("NoNode");
                    }
                    if (done) {
                        atEnd.run();
                    }
                    answered.complete(done || code == Code.OK.intValue());
                },
                null);
        return answered.join();
    }

    private void take(JsonNode page) {
        pages++;
        page.path("children")
                .forEach(job -> jobs.add(Session.number(job.path("name").asText())));
        String next = page.path("next").asText();
        if (!page.has("children")) {
            fail("the reply is no page: " + page);
        } else if (!page.has("next")) {
            done = true;
        } else if (next.compareTo(cursor) <= 0) {
            fail("the cursor went from " + cursor + " to " + next);
        }
        cursor = next;
    }

    private void fail(String why) {
        error = why;
        done = true;
    }
}
