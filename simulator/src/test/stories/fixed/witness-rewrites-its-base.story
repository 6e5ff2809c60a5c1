# A witness that had lost its snapshot wrote a new one at the end of its log, and so raised its base.
seed 27105
mode saucr
witnesses 3
snap-count 8
drift yes
until-ms 1901
at 752.629 after snapshot set a /a
at 752.629 after snapshot stop cued for 578
at 927.016 set c /b
at 1248.588 pause 3 for 488
at 1269.602 compare-and-set c /a
at 1271.025 damage 3 in snapshot
at 1271.025 cut-power 3 for 33
at 1277.576 stall-loop 2 for 945
at 1869.729 damage 1,2,3 in log
