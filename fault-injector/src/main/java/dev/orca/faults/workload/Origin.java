package dev.orca.faults.workload;

/** Where an operation comes from. Sessions and connections are numbered within a sequence. */
interface Origin {
    int session();

    int connection();

    int server();
}
