# A learner put a configuration in force that had only been proposed.
seed 35842
servers 5
clients 4
reconfig yes
at 292.014 break-link 1,2,3,5
at 397.531 after reconfig reconfigure 1,3,5
at 733.365 stall-disk 1 for ever
at 928.692 break-link 5
at 936.805 set d /a
at 941.453 reconfigure 1,2,3,4,5
