# lease-holder-is-current
seed 712
until-ms 2109
at 1847.392 set b /a
at 1985.373 suspend 2 for 802
at 2061.074 set a /a
