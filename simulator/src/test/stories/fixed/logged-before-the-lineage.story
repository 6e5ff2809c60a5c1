# A learner logged an epoch's first zxid before its lineage had that epoch, and took it for another's.
seed 532715
servers 4
mode cad
stock 4
witnesses 2
disk-micros 3000
drift yes
until-ms 878
at 0.000 create a /a
at 331.000 roll-back 2 for 357
at 355.617 kill 2 for 284
at 522.286 kill 1 for 44
at 542.836 roll-back leader for 1152
at 579.877 set a /a
