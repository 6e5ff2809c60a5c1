# session-order
seed 14948
disk-micros 10000
at 252.000 stall-disk 1,3 for 628
at 508.148 compare-and-set b /a
at 509.495 hand-over 2
at 511.628 set b /a
