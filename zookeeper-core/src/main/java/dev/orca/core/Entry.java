package dev.orca.core;

/** A transaction in the one serialised form that both the log and the wire use. */
public interface Entry {
    long zxid();

    /** They must not be changed. */
    byte[] bytes();

    static Entry of(long zxid, byte[] bytes) {
        return new Entry() {
            @Override
            public long zxid() {
                return zxid;
            }

            @Override
            public byte[] bytes() {
                return bytes;
            }
        };
    }
}
