# enough-copies
seed 113
at 0.000 create a /a
at 388.513 restart 1 to linearizable
at 435.966 restart 2 to cad-async
