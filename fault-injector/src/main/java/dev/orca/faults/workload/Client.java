package dev.orca.faults.workload;

/** What one client does again and again, for as long as its session lasts. */
interface Client {
    void round() throws InterruptedException;
}
