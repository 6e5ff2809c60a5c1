package dev.orca.cli.status;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one server said about itself. An upstream server leaves Orca's values empty.
 *
 * @param values the keys of {@code mntr} without {@code zk_}, and the labels of {@code srvr}
 * @param failure why there was no answer
 */
public record ServerStatus(
        Endpoint endpoint, Map<String, String> values, boolean mntrRefused, Optional<String> failure) {
    private static final String WITNESS = "witness";
    private static final Set<String> SERVING_ROLES = Set.of("leader", "follower", "observer", "standalone");

    public static ServerStatus down(Endpoint endpoint, String failure) {
        return new ServerStatus(endpoint, Map.of(), false, Optional.of(Table.printable(failure)));
    }

    /** Reads the replies to {@code mntr} and, where that gives no zxid, to {@code srvr}. */
    public static ServerStatus parse(Endpoint endpoint, String replies) {
        Map<String, String> values = new HashMap<>();
        replies.lines().forEach(line -> {
            String[] parts = line.startsWith("zk_") ? line.substring(3).split("\t", 2) : line.split(": ", 2);
            if (parts.length == 2) {
                values.putIfAbsent(parts[0], Table.printable(parts[1].trim()));
            }
        });
        boolean refused = replies.contains("mntr is not executed");
        boolean known = refused
                || replies.contains("not currently serving")
                || values.containsKey("server_state")
                || values.containsKey("Mode");
        return known
                ? new ServerStatus(endpoint, Map.copyOf(values), refused, Optional.empty())
                : down(endpoint, "no ZooKeeper answer; a TLS port needs --tls");
    }

    /** The process answers, whether or not it has a quorum. */
    public boolean alive() {
        return failure.isEmpty();
    }

    /** It belongs to a working ensemble and, unless it is a witness, takes clients. */
    public boolean ready() {
        return takesClients() || role().equals(WITNESS);
    }

    public boolean takesClients() {
        return SERVING_ROLES.contains(role());
    }

    /** Whether or not it has a leader. */
    public boolean isWitness() {
        return flag("orca_witness").orElse(false) || text("Mode").equals(Optional.of(WITNESS));
    }

    /** The witnesses with a vote, as far as this server knows them. */
    public Set<Long> votingWitnesses() {
        return text("orca_witnesses").stream()
                .flatMap(ids -> Stream.of(ids.split(",")))
                .filter(id -> id.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A witness's own, or a leader's fullest witness's. */
    public Optional<ReserveStatus> reserve() {
        return ReserveStatus.of(this);
    }

    public String role() {
        if (isWitness() && reserve().isPresent()) {
            return WITNESS;
        }
        return text("server_state").or(() -> text("Mode")).orElse(alive() ? "not serving" : "down");
    }

    public boolean votes() {
        return role().equals("leader")
                || role().equals("follower")
                || (ready() && id().filter(votingWitnesses()::contains).isPresent());
    }

    public Optional<Long> id() {
        return number("orca_server_id");
    }

    public Optional<Long> appliedZxid() {
        return number("orca_applied_zxid")
                .or(() -> text("Zxid")
                        .filter(hex -> hex.matches("0x\\p{XDigit}{1,15}"))
                        .map(Long::decode));
    }

    /** False also where {@code mntr} is refused, and nothing tells. */
    public boolean isZooKeeper() {
        return text("server_state").isPresent() && text("orca_mode").isEmpty();
    }

    /** Empty where nothing tells. */
    public String configuredMode() {
        return text("orca_configured_mode").orElse(isZooKeeper() ? "stock" : "");
    }

    /** Its process has gone, as opposed to being slow. */
    public boolean refusesConnections() {
        return failure.filter(why -> why.contains("refused")).isPresent();
    }

    /** The same answer, unless it shows that it came from another server than the one meant. */
    public ServerStatus ifFrom(long meant) {
        return id().filter(id -> id != meant)
                .map(id -> down(endpoint, "server " + id + " answers here, and not server " + meant))
                .orElse(this);
    }

    /** How each declared index is doing there, by its name. */
    public Map<String, String> indexes() {
        try {
            return new ObjectMapper()
                    .readerForMapOf(String.class)
                    .readValue(text("orca_index_states").orElse("{}"));
        } catch (JsonProcessingException e) {
            return Map.of();
        }
    }

    Optional<Boolean> activeMember() {
        return flag("orca_active_member");
    }

    public boolean recovering() {
        return flag("orca_recovering").orElse(false);
    }

    /** The server's own sentence on why the ensemble waits for intact servers. */
    public Optional<String> waiting() {
        return text("orca_waiting").filter(sentence -> !sentence.matches("[\\d.]*"));
    }

    public Optional<String> text(String key) {
        return Optional.ofNullable(values.get(key));
    }

    Optional<Boolean> flag(String key) {
        return number(key).map(number -> number != 0);
    }

    Optional<Long> number(String key) {
        // A metrics provider may print a whole number as 3.0.
        return text(key)
                .filter(value -> value.matches("-?\\d{1,19}(\\.\\d+)?(E\\d{1,2})?"))
                .map(value -> new BigDecimal(value).longValue());
    }
}
