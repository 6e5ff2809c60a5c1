# lease-holder-is-current
seed 290
at 300.000 isolate 2 for 477
at 300.000 break-link 2
at 777.000 break-link 1
at 861.000 set a /a
