package dev.orca.cad;

/** How long a log has lacked a zxid that is due. It follows one zxid at a time, so steady load builds up no age. */
final class Arrears {
    private long owed;
    private long owedSince;

    long ageNanos(long received, long due, long now) {
        if (received >= owed) {
            owed = due;
            owedSince = now;
        }
        return now - owedSince;
    }
}
