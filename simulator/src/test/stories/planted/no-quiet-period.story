# lease-holder-is-current
seed 229
at 660.428 break-link leader
at 793.677 set a /a
