package dev.orca.server.repair;

import dev.orca.core.repair.Message;
import dev.orca.server.storage.Scrub;
import dev.orca.server.storage.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Servers in this JVM that answer questions directly, through the real encoding. */
final class Lenders implements Peers {
    private final List<TestServer> servers;
    long answeredBytes;

    Lenders(TestServer... servers) {
        this.servers = List.of(servers);
    }

    Set<Long> ids() {
        return LongStream.range(0, servers.size()).boxed().collect(Collectors.toSet());
    }

    @Override
    public <T extends Message> Map<Long, T> ask(Set<Long> asked, Message question, Class<T> kind, Duration timeout)
            throws IOException {
        Map<Long, T> answers = new TreeMap<>();
        for (long id : asked) {
            Answers lender = new Answers(servers.get((int) id).storage(), new IdleDataVoter());
            byte[] bytes = MessageCodec.encode(lender.to(MessageCodec.decode(MessageCodec.encode(question))));
            answeredBytes += bytes.length;
            Message answer = MessageCodec.decode(bytes);
            if (kind.isInstance(answer)) {
                answers.put(id, kind.cast(answer));
            }
        }
        return answers;
    }

    void repair(TestServer patient) throws IOException, InterruptedException {
        Repair repair = new Repair(patient.storage(), this);
        repair.attempt(repair.survey(ids()));
    }

    void scrub(TestServer patient) throws IOException, InterruptedException {
        Repair repair = new Repair(patient.storage(), this);
        new Scrub(patient.storage(), hole -> repair.fetch(hole, ids())).run(bytes -> {});
    }
}
