package dev.orca.simulator.server;

import dev.orca.server.replica.Loops;
import dev.orca.server.request.ClientMemory;
import dev.orca.server.request.Patrol;
import dev.orca.simulator.check.Origin;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.machine.Loop;
import dev.orca.simulator.story.Dice;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.SimulatedCnxn;
import org.apache.zookeeper.server.SimulatedCnxn.Home;
import org.apache.zookeeper.server.SimulatedPort;

/** Accepts the clients of one process, on its loops in turn. */
public final class ClientPort {
    /** The client at the other end. */
    public interface Caller extends SimulatedCnxn.Caller {
        void accepted(Origin origin);

        /** The connection goes on in the server's next role. */
        void carried(Origin origin);
    }

    private final RunningServer server;
    private final SimulatedPort port = new SimulatedPort();
    private final ClientMemory memory = new ClientMemory(RunningServer.HEAP_BYTES, RunningServer.HEAP_BYTES);
    private final List<Home> homes = new ArrayList<>();
    private final Loop core;
    private int accepted;

    /** Call it as that process. */
    ClientPort(RunningServer server) {
        this.server = server;
        for (int number = 1; number <= server.config().ioThreads(); number++) {
            Loop loop = new Loop(server, number);
            homes.add(new Home(loop, new Patrol(loop), memory));
        }
        this.core = homes.size() == 1 ? homes.get(0).loop() : new Loop(server, 0);
    }

    Loops loops() {
        return new Loops(core, homes.stream().<EventLoop>map(Home::loop).toList());
    }

    SimulatedPort factory() {
        return port;
    }

    public Loop anyLoop(Dice dice) {
        return dice.percent(30) ? core : dice.oneOf(homes).loop();
    }

    long usedBytes() {
        return memory.usedBytes();
    }

    /** The acceptor takes the connection when its first bytes come. */
    void accept(Endpoint socket, Caller caller) {
        int number = ++accepted;
        Home home = homes.get(number % homes.size());
        socket.onReadable(() -> {
            socket.onReadable(() -> {});
            home.loop().deliver(() -> {
                Optional<Origin> origin = origin();
                if (port.server() == null || origin.isEmpty()) {
                    socket.close();
                    return;
                }
                caller.accepted(origin.get());
                var unused = new SimulatedCnxn(
                        port, socket, home, caller, number, () -> origin().ifPresent(caller::carried));
            });
        });
    }

    /** Empty while no role runs. */
    private Optional<Origin> origin() {
        boolean votes = server.peer().getVotingView().containsKey((long) server.id());
        ServerAudit audit = server.audit();
        return audit.reign()
                .flatMap(reign -> audit.pipeline()
                        .map(core -> new Origin(
                                server.id(), server.config().mode(), core.gate().gated(), votes, reign)));
    }
}
