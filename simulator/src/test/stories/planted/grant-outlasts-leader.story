# lease-holder-is-current
seed 3089
servers 5
voters 5
until-ms 2000
at 1339.000 break-link 1,2,3
at 1349.000 move a
at 1575.000 set a /a
