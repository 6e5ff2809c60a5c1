# Its sync waited for a flush that nobody had asked for.
seed 73974
servers 4
mode cad
zookeeper 4
flush-ms 3600000
until-ms 2088
at 0.000 create a /a
at 1852.288 cut-power-in-write 4 for 869
