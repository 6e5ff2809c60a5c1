# A leader that woke from a suspend fenced a server that had moved on.
seed 58123
mode disk+active-set
loops 2
disk-micros 3000
wake-micros 100
session-ms 700
until-ms 2705
at 58.524 set b /a
at 98.466 create a /a/y
at 194.114 move c
at 338.511 get c /a
at 339.539 set b /b
at 339.591 get a /b
at 343.000 suspend 1 for 69
at 356.433 compare-and-set b /a
at 356.979 watch c /b
at 358.333 delete a /c/x
at 1030.397 suspend 2 for 1143
at 1267.174 move c
at 1343.037 move c
at 1343.261 spoil-memory leader
at 1369.662 spoil-memory 1
at 1426.341 suspend 3 for 1034
at 1429.034 spoil-memory 2
at 2488.106 spoil-memory leader
