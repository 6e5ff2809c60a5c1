package dev.orca.simulator.server;

import dev.orca.cad.Progress;
import dev.orca.cad.Report;
import dev.orca.cad.Status;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import dev.orca.simulator.story.Dice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** A packet, for a trace. */
final class PacketText {
    private static final List<String> ZOOKEEPERS = List.of(
            "",
            "request",
            "proposal",
            "ack",
            "commit",
            "ping",
            "revalidate",
            "sync",
            "inform",
            "commit-and-activate",
            "new-leader",
            "follower-info",
            "up-to-date",
            "diff",
            "trunc",
            "snap",
            "observer-info",
            "leader-info",
            "ack-epoch",
            "inform-and-activate");

    private PacketText() {}

    static String of(Packet packet) {
        try {
            return switch (packet.type()) {
                case Packet.STATUS -> of(Control.status(packet.data()));
                case Packet.REPORT -> of(Control.report(packet.data()));
                case Packet.ROSTER ->
                    "roster " + Zxids.hex(Control.roster(packet.data()).version());
                case Packet.LINEAGE ->
                    "lineage " + Control.lineage(packet.data()).openings();
                case Packet.REFUSAL -> Control.refusal(packet.data()).toString();
                case Packet.WAITING -> "waiting";
                case Packet.HOLD -> "hold " + SessionPackets.list(packet).size();
                case Packet.CARRY -> "carry " + SessionPackets.list(packet).size();
                case Packet.CLAIM -> "claim " + SessionPackets.list(packet).size();
                case Packet.FAREWELL -> "farewell";
                case Packet.FLOOR ->
                    "floor " + Zxids.hex(packet.zxid())
                            + (packet.read(Integer.BYTES).getInt() == 0 ? ", unfed" : "");
                case Packet.REBASE -> "rebase " + Zxids.hex(packet.zxid());
                case Packet.RESERVE -> Control.reserve(packet.data()).toString();
                default -> ZOOKEEPERS.get(packet.type()) + (packet.zxid() > 0 ? " " + Zxids.hex(packet.zxid()) : "");
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String of(Status status) {
        return "status: committed %x, durable %x, flush %x, answered %d, grant %d ms, %s%s%s"
                .formatted(
                        status.committed(),
                        status.durable(),
                        status.flushThrough(),
                        status.answered(),
                        status.grant().durationNanos() / Dice.MS,
                        status.writes().configName(),
                        status.fast() ? ", fast" : "",
                        status.wantsReport() ? ", report!" : "");
    }

    private static String of(Report report) {
        Progress progress = report.progress();
        return "report: received %x, vouched %x, persisted %x, demand %x, question %d%s"
                .formatted(
                        progress.received(),
                        progress.vouched(),
                        progress.persisted(),
                        report.demand(),
                        report.question().ticket(),
                        report.wantsLease() ? ", lease!" : "");
    }
}
