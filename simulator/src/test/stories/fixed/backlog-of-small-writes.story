# The backlog filled, and nothing asked for a flush.
seed 1
mode cad
backlog-kb 2
flush-ms 3600000
at 0.000 create a /a
at 300.000 flood-writes a times 40
