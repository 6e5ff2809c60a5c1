package dev.orca.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocketFactory;

/** Asks servers over their client port, all at once, so that one hung server delays no other. */
public final class StatusReader {
    private static final int MAX_REPLY_BYTES = 16 << 20;

    private final SocketFactory sockets;
    private final int timeoutMs;

    public StatusReader(SocketFactory sockets, Duration timeout) {
        this.sockets = sockets;
        this.timeoutMs = Math.toIntExact(timeout.toMillis());
    }

    public EnsembleStatus read(List<Endpoint> endpoints) {
        List<CompletableFuture<ServerStatus>> answers = endpoints.stream()
                .map(endpoint -> CompletableFuture.supplyAsync(() -> read(endpoint), StatusReader::inBackground)
                        .completeOnTimeout(silent(endpoint), timeoutMs, TimeUnit.MILLISECONDS))
                .toList();
        return new EnsembleStatus(answers.stream().map(CompletableFuture::join).toList());
    }

    /** A TLS port takes the four letters for the start of a handshake, and waits for the rest. */
    private ServerStatus silent(Endpoint endpoint) {
        String hint = sockets instanceof SSLSocketFactory ? "" : " (a TLS port needs --tls)";
        return ServerStatus.down(endpoint, "no answer in " + timeoutMs + " ms" + hint);
    }

    private static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "orca-status");
        thread.setDaemon(true);
        thread.start();
    }

    private ServerStatus read(Endpoint endpoint) {
        try {
            String mntr = ask(endpoint, "mntr");
            ServerStatus status = ServerStatus.parse(endpoint, mntr);
            boolean complete = !status.alive() || status.appliedZxid().isPresent();
            // No whitelist can refuse srvr.
            return complete ? status : ServerStatus.parse(endpoint, mntr + "\n" + ask(endpoint, "srvr"));
        } catch (SocketTimeoutException e) {
            return silent(endpoint);
        } catch (UnknownHostException e) {
            return ServerStatus.down(endpoint, "unknown host");
        } catch (IOException e) {
            return ServerStatus.down(endpoint, e.getMessage() == null ? e.toString() : e.getMessage());
        }
    }

    private String ask(Endpoint endpoint, String word) throws IOException {
        try (Socket socket = sockets.createSocket()) {
            socket.connect(new InetSocketAddress(endpoint.host(), endpoint.port()), timeoutMs);
            socket.setSoTimeout(timeoutMs);
            socket.getOutputStream().write(word.getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(MAX_REPLY_BYTES), UTF_8);
        }
    }
}
