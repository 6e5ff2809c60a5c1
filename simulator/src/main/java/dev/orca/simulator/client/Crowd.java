package dev.orca.simulator.client;

import dev.orca.simulator.server.Ensemble;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Searches;
import dev.orca.simulator.story.Setup;
import dev.orca.simulator.story.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All clients of a schedule. */
public final class Crowd {
    /** The name of the client that reconfigures. */
    static final String OPERATOR = "operator";

    private final Ensemble ensemble;
    private final List<Client> clients = new ArrayList<>();
    private final @Nullable Client operator;
    private final Set<Integer> shunned = new HashSet<>();
    private final boolean gossips;
    private final Dice searchDice;

    public Crowd(Ensemble ensemble) {
        this.ensemble = ensemble;
        Setup setup = ensemble.scene().setup();
        this.gossips = setup.has(Knob.GOSSIP);
        this.searchDice = ensemble.scene().dice("gossip");
        for (int number = 1; number <= setup.number(Knob.CLIENTS); number++) {
            clients.add(new Client(this, ensemble, String.valueOf((char) ('a' + number - 1)), number));
        }
        this.operator =
                ensemble.scene().story().has(Action.RECONFIGURE) ? new Client(this, ensemble, OPERATOR, 10) : null;
    }

    public void act(Step step) {
        for (int i = 0; i < clients.size(); i++) {
            if (step.who().equals("all") || step.who().charAt(0) == 'a' + i) {
                clients.get(i).act(step);
            }
        }
    }

    public void reconfigure(String configuration) {
        if (operator != null && operator.isConnected()) {
            operator.submit(Requests.reconfig(configuration));
        }
    }

    public boolean isReconfiguring() {
        return operator != null && operator.isConnected() && !operator.isIdle();
    }

    /** No client goes to this server any more. */
    public void shun(int server) {
        shunned.add(server);
        clients.forEach(client -> client.leave(server));
        if (operator != null) {
            operator.leave(server);
        }
    }

    public void shunNone() {
        shunned.clear();
    }

    /** With the operator. */
    public int size() {
        return clients.size() + (operator == null ? 0 : 1);
    }

    public List<Client> clients() {
        return clients;
    }

    int anyServer(Dice dice, int last) {
        int servers = ensemble.machines().size();
        int server = 1 + (last + dice.between(0, Math.max(0, servers - 2))) % servers;
        for (int tries = 0; tries < servers && shunned.contains(server); tries++) {
            server = 1 + server % servers;
        }
        return server;
    }

    void gossip(Client source, String path) {
        if (gossips && !ensemble.scene().calm() && path.length() > 1 && !path.startsWith("/lock")) {
            clients.stream()
                    .filter(other -> !other.equals(source) && other.isIdle())
                    .forEach(other -> look(other, path));
        }
    }

    private void look(Client client, String path) {
        if ((path + "/").startsWith(Searches.PARENT + "/")) {
            QueryRequests.of(Action.QUERY, Searches.anyTerms(searchDice)).forEach(client::submit);
        } else {
            client.submit(Action.EXISTS, path);
        }
    }
}
