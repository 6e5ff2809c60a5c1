# session-order
seed 20
mode stock
gossip yes
at 400.000 stall-disk 2,3,4 for 286
at 405.000 set a /a
at 442.000 cut-power 1 for 35
at 481.000 set c /a
