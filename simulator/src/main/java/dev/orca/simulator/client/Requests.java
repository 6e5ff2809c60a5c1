package dev.orca.simulator.client;

import dev.orca.simulator.check.Operation;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Dice;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetAllChildrenNumberRequest;
import org.apache.zookeeper.proto.GetChildren2Request;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.ReconfigRequest;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SyncRequest;

/** Makes the request that a step names. */
final class Requests {
    private static final int LARGE_BYTES = 700;

    private final String address;
    private final Dice dice;
    private int values;

    Requests(String address, Dice dice) {
        this.address = address;
        this.dice = dice;
    }

    Operation of(Action action, String path) {
        return switch (action) {
            case GET -> new Operation(OpCode.getData, path, new GetDataRequest(path, false), false);
            case EXISTS -> new Operation(OpCode.exists, path, new ExistsRequest(path, false), false);
            case WATCH ->
                dice.percent(50)
                        ? new Operation(OpCode.exists, path, new ExistsRequest(path, true), false)
                        : new Operation(OpCode.getData, path, new GetDataRequest(path, true), false);
            case LIST, WATCH_CHILDREN ->
                new Operation(OpCode.getChildren2, path, new GetChildren2Request(path, action != Action.LIST), false);
            case GET_ACL -> new Operation(OpCode.getACL, path, new GetACLRequest(path), false);
            case COUNT ->
                new Operation(OpCode.getAllChildrenNumber, path, new GetAllChildrenNumberRequest(path), false);
            case MULTI_READ -> new Operation(OpCode.multiRead, path, multiRead(path), false);
            case SYNC -> new Operation(OpCode.sync, "/", new SyncRequest("/"), false);
            case CREATE -> create(path, CreateMode.PERSISTENT);
            case CREATE_EPHEMERAL -> create(path, CreateMode.EPHEMERAL);
            case CREATE_SEQUENTIAL -> create(path, CreateMode.EPHEMERAL_SEQUENTIAL);
            case CREATE_CONTAINER -> create(path, CreateMode.CONTAINER);
            case SET -> new Operation(OpCode.setData, path, new SetDataRequest(path, value(0), -1), true);
            case SET_LARGE ->
                new Operation(OpCode.setData, path, new SetDataRequest(path, value(LARGE_BYTES), -1), true);
            case COMPARE_AND_SET ->
                new Operation(OpCode.setData, path, new SetDataRequest(path, value(0), dice.between(0, 3)), false);
            // Deleting an ephemeral is durable too, which is not checked.
            case DELETE -> new Operation(OpCode.delete, path, new DeleteRequest(path, -1), true);
            case SET_ACL ->
                new Operation(OpCode.setACL, path, new SetACLRequest(path, anyAcl(path), dice.oneOf(-1, -1, 0)), false);
            case HIDE -> new Operation(OpCode.setACL, path, new SetACLRequest(path, List.of(owner()), -1), false);
            case MULTI -> multi(path);
            case CLOSE -> new Operation(OpCode.closeSession, "", new MultiOperationRecord(), false);
            default -> throw new IllegalArgumentException(action + " is no request");
        };
    }

    static Operation reconfig(String configuration) {
        Record request = new ReconfigRequest(null, null, configuration.replace('\n', ','), -1);
        return new Operation(OpCode.reconfig, ZooDefs.CONFIG_NODE, request, false);
    }

    private Operation create(String path, CreateMode mode) {
        return new Operation(
                mode.isContainer() ? OpCode.createContainer : OpCode.create2,
                path,
                new CreateRequest(path, value(0), ZooDefs.Ids.OPEN_ACL_UNSAFE, mode.toFlag()),
                !mode.isEphemeral());
    }

    private MultiOperationRecord multiRead(String path) {
        List<Op> parts = new ArrayList<>(Collections.nCopies(dice.oneOf(1, 1, 2, 3, 8), Op.getData(path)));
        parts.add(Op.getChildren(path));
        return new MultiOperationRecord(parts);
    }

    private Operation multi(String path) {
        String child = path + "/m";
        List<Op> parts = new ArrayList<>();
        boolean checks = dice.percent(30);
        if (checks) {
            parts.add(Op.check(path, dice.between(0, 3)));
        }
        parts.add(Op.setData("/b", value(0), -1));
        parts.add(
                dice.percent(60)
                        ? Op.create(child, value(0), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT)
                        : Op.delete(child, -1));
        parts.add(Op.setData(path, value(0), -1));
        return new Operation(OpCode.multi, path, new MultiOperationRecord(parts), !checks);
    }

    /** Of the znodes that are watched, only {@link Watches#HIDDEN} can become unreadable, since that also keeps its events from a watcher. */
    private List<ACL> anyAcl(String path) {
        ACL owner = owner();
        return switch (dice.between(0, path.equals(Watches.HIDDEN) ? 2 : 1)) {
            case 0 -> ZooDefs.Ids.OPEN_ACL_UNSAFE;
            case 1 -> List.of(owner, new ACL(ZooDefs.Perms.READ | ZooDefs.Perms.ADMIN, ZooDefs.Ids.ANYONE_ID_UNSAFE));
            default -> List.of(owner);
        };
    }

    private ACL owner() {
        return new ACL(ZooDefs.Perms.ALL, new Id("ip", address));
    }

    private byte[] value(int leastBytes) {
        byte[] text = (address + " " + ++values).getBytes(StandardCharsets.US_ASCII);
        return Arrays.copyOf(text, Math.max(leastBytes, text.length));
    }
}
