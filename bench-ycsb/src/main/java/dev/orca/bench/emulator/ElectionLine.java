package dev.orca.bench.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Optional;

/** An emulated observer's connection to one voter's election port. It stays open, as a real one's does. */
final class ElectionLine implements Closeable {
    private static final long PROTOCOL = -65_536;
    private static final int MAX_MESSAGE_BYTES = 512 << 10;

    private final Socket socket = new Socket();
    private final DataInputStream in;
    private final DataOutputStream out;
    private final int patienceMillis;

    ElectionLine(Venue venue, Venue.Voter voter, long observer) throws IOException {
        patienceMillis = (int) venue.tick().toMillis() * venue.syncTicks();
        try {
            socket.setTcpNoDelay(true);
            socket.connect(voter.election(), patienceMillis);
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            out.writeLong(PROTOCOL);
            out.writeLong(observer);
            send(venue.ownAddress().getBytes(UTF_8));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    void send(byte[] message) throws IOException {
        out.writeInt(message.length);
        out.write(message);
        out.flush();
    }

    /** Empty if no message begins within that time. */
    Optional<ByteBuffer> receive(long waitMillis) throws IOException {
        socket.setSoTimeout((int) Math.max(1, waitMillis));
        try {
            in.mark(1);
            in.readByte();
            in.reset();
        } catch (SocketTimeoutException e) {
            return Optional.empty();
        }
        socket.setSoTimeout(patienceMillis);
        int length = in.readInt();
        if (length <= 0 || length > MAX_MESSAGE_BYTES) {
            throw new IOException("an election message of " + length + " bytes");
        }
        byte[] message = new byte[length];
        in.readFully(message);
        return Optional.of(ByteBuffer.wrap(message));
    }

    void skipArrived() throws IOException {
        while (in.available() > 0) {
            receive(0);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
