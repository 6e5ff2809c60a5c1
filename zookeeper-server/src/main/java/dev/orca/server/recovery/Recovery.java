package dev.orca.server.recovery;

import dev.orca.saucr.Standing;
import dev.orca.saucr.Standing.Found;
import dev.orca.server.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server's standing, with the marker and the run note that carry it over a restart. */
public final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final Storage storage;
    private final MarkerFile marker;
    private final RunNote note;
    private final LossConsent consent;
    private final Found atStart;
    private volatile Standing standing;

    public Recovery(Storage storage, Path runDir) throws IOException {
        this.storage = storage;
        this.marker = new MarkerFile(storage.sideDir());
        this.note = new RunNote(runDir, marker);
        this.consent = new LossConsent(storage.sideDir());
        if (storage.adopted()) {
            if (marker.read() instanceof Found.Unreadable) {
                marker.write(0);
            }
            storage.sealAdoption();
        }
        this.atStart = marker.read();
        this.standing = Standing.atStart(atStart, Standing.Note.NONE, 0);
    }

    /** Settles the standing, once the log has been forced and read. */
    public void logLoaded(long lastLogged) throws IOException {
        if (standing == Standing.RECOVERING) {
            if (Standing.atStart(atStart, note.read(), lastLogged) == Standing.INTACT) {
                LOG.info("The last run ended abruptly, but the kernel kept its log: this server is intact");
                becomeIntact();
            } else {
                LOG.warn(
                        "This server is recovering, and may have lost writes that it acknowledged from memory: its"
                                + " marker is {}",
                        atStart instanceof Found.Set ? "set, and no run note matches it" : "missing or unreadable");
            }
        }
        note.erase();
    }

    /** The server has synced with an established leader and flushed, or has established its own epoch. */
    public void caughtUp() throws IOException {
        withdrawConsent();
        if (standing == Standing.RECOVERING) {
            becomeIntact();
            LOG.info("This server is intact again");
            if (atStart instanceof Found.Unreadable) {
                storage.noteRepair(marker.path() + " was missing or unreadable; rewrote it after a sync");
            }
        }
    }

    public synchronized void withdrawConsent() {
        try {
            if (consent.withdraw()) {
                LOG.info("The consent to a loss is withdrawn, as this server has a leader");
            }
        } catch (IOException e) {
            LOG.error("Could not withdraw the consent to a loss", e);
        }
    }

    public boolean startedWithMarkerSet() {
        return atStart instanceof Found.Set;
    }

    public Standing standing() {
        return standing;
    }

    public boolean acceptsLoss() {
        return consent.given();
    }

    public boolean discards() {
        return consent.discards();
    }

    public void setMarker(long epochStart) throws IOException {
        long runId = RunNote.newRunId();
        note.begin(runId, epochStart);
        marker.write(runId);
    }

    /** Must come after the entry is safe from a kill, and before it is acknowledged. */
    public void vouchFor(long zxid) {
        note.note(zxid);
    }

    public void clearMarker() throws IOException {
        marker.write(0);
    }

    /** After a failed write or flush the kernel may have dropped pages, and after a clean stop no note is needed. */
    public void eraseRunNote() {
        note.erase();
    }

    private void becomeIntact() throws IOException {
        marker.write(0);
        standing = Standing.INTACT;
    }
}
