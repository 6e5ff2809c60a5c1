package dev.orca.server.repair;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.orca.core.Configuration;
import dev.orca.core.Configurations;
import dev.orca.core.repair.Message;
import dev.orca.server.storage.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lender may hold the last copy, so only proof of a loss may fence it. */
class LoanTest implements Standpoint {
    private static final Message ASK = new Message.AskLoan(0);

    @TempDir
    Path root;

    private TestServer witness;
    private Answers answers;

    @BeforeEach
    void open() throws IOException {
        witness = new TestServer(root.resolve("witness")).write(1, 1, 10).roll();
        answers = new Answers(witness.storage(), this);
    }

    @AfterEach
    void close() throws IOException {
        witness.close();
    }

    @Test
    void aReadThatFailsOnceCostsOnlyThatAnswer() throws IOException {
        Path log = witness.logs().get(0);
        Path away = Files.move(log, root.resolve("away"));
        Files.createDirectory(log);

        assertThatIOException().isThrownBy(() -> answers.to(ASK));

        Files.delete(log);
        Files.move(away, log);
        assertThat(witness.storage().doubt()).isEmpty();
        assertThat(((Message.Loan) answers.to(ASK)).records()).hasSize(10);
    }

    @Test
    void aHoleFencesTheLenderAtOnce() throws IOException {
        witness.spoil(zxid(1, 1));

        assertThat(((Message.Loan) answers.to(ASK)).records()).isEmpty();

        assertThat(witness.storage().doubt()).contains("the log lacks what follows 0x0");
        witness.storage().applyDistrust();
        assertThat(witness.storage().fenced()).isPresent();
    }

    @Override
    public boolean looking() {
        return true;
    }

    @Override
    public boolean isWitness() {
        return true;
    }

    @Override
    public Configurations configurations() {
        Configuration only = new Configuration(0, null, Set.of(), true, "");
        return new Configurations(only, only);
    }
}
