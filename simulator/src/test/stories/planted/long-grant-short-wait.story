# lease-holder-is-current
seed 99
loops 2
wake-micros 1500
at 143.146 lock a for 177
at 338.000 stall-loop 2 for 687
