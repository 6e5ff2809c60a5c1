# no-stale-read
seed 330
gossip yes
at 0.000 create a /a
at 300.000 isolate 2 for 448
at 748.000 break-link 1
at 830.000 move a
at 958.000 set a /a
