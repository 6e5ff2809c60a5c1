package dev.orca.faults.workload;

import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException.Code;

/** An operation under way. One thread begins it, and the one that gets the answer fills it in and ends it. */
final class Call {
    final CompletableFuture<Operation> result = new CompletableFuture<>();
    long value;
    int expected;
    int version;
    long zxid;
    List<Long> elements = List.of();
    String detail = "";

    private final Scene scene;
    private final Origin origin;
    private final Kind kind;
    private final String key;
    private final long startMicros;

    Call(Scene scene, Origin origin, Kind kind, String key) {
        this.scene = scene;
        this.origin = origin;
        this.kind = kind;
        this.key = key;
        this.startMicros = scene.recorder.nowMicros();
    }

    void end(int returnCode) {
        Code code = Code.get(returnCode);
        if (code != Code.OK) {
            detail = String.valueOf(code);
        }
        end(outcome(code));
    }

    void end(Outcome outcome) {
        Operation operation = new Operation(
                kind,
                outcome,
                origin.session(),
                origin.connection(),
                origin.server(),
                startMicros,
                scene.recorder.nowMicros(),
                key,
                value,
                expected,
                version,
                zxid,
                elements,
                detail);
        scene.recorder.add(operation);
        result.complete(operation);
    }

    /** Any error but these two may hide a write that was made. */
    private static Outcome outcome(Code code) {
        return switch (code) {
            case OK -> Outcome.OK;
            case BADVERSION -> Outcome.REJECTED;
            case NONODE -> Outcome.FAILED;
            default -> Outcome.UNKNOWN;
        };
    }
}
