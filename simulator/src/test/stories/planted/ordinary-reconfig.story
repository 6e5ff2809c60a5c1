# witness-holds-the-rest
servers 4
witnesses 3
reconfig yes
at 0.000 kill 4 for 1000
at 0.000 create a /a
at 300.000 kill 1 for 700
at 600.000 reconfigure 2,3,4
