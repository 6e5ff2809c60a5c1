# no-history-destroyed
seed 1086
disk-micros 10000
at 347.000 roll-back 2 for 981
at 373.185 roll-back 3 for 983
at 584.962 set c /a
