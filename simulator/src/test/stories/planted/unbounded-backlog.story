# bounded-memory
seed 576
clients 4
socket-bytes 600
until-ms 1956
at 0.000 create a /a
at 1946.640 flood-writes d times 40
