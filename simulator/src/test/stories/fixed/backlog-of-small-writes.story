# The backlog filled, and nothing asked for a flush.
seed 677
mode leader+local
clients 4
flush-ms 3600000
backlog-kb 2
