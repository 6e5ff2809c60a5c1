# Two followers took turns to follow a leader whose disk had hung before it led, each on the other's word.
seed 418950
servers 4
mode cad-async
witnesses 3
clients 4
disk-micros 3000
wake-micros 1500
tick-ms 100
snap-count 8
socket-bytes 600
drift yes
gossip yes
at 0.000 create a /a
at 0.000 create b /b
at 53.007 compare-and-set c /a
at 53.921 get d /a
at 54.658 multi a /b
at 54.849 multi a /a
at 55.622 set b /a
at 267.740 sync c
at 267.912 multi-read b /b
at 268.992 get a /b
at 271.000 cut-power-in-write leader for 9
at 304.924 multi a /a
at 306.026 compare-and-set a /b
at 327.438 stall-disk leader for ever
