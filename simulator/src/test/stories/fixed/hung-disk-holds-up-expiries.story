# A leader whose disk hung did not hand over while only expiries waited.
seed 304517
clients 4
lease-ms 400
session-ms 700
backlog-kb 2
reconfig yes
drift yes
until-ms 842
at 0.000 create a /a
at 0.000 create b /b
at 130.048 set d /a
at 427.259 isolate leader for 1125
at 630.726 stall-disk leader for ever
