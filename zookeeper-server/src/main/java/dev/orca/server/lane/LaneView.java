package dev.orca.server.lane;

import dev.orca.core.lane.Lane;
import dev.orca.server.request.OutputGate;
import io.netty.channel.EventLoop;
import org.apache.zookeeper.server.OrcaTree;

/** The parts of one lane, which only its loop may use. */
public record LaneView(int number, EventLoop loop, Lane lane, OrcaTree tree, OutputGate outputs) {}
