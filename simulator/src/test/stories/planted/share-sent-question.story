# no-stale-read
seed 87
servers 4
clients 4
disk-micros 3000
flush-ms 3600000
tick-ms 100
reconfig yes
gossip yes
at 0.000 create a /a
at 0.000 create b /b
at 184.563 compare-and-set c /a
