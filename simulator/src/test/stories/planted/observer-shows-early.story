# enough-copies
seed 840
servers 4
mode cad-async
stock 4
clients 4
at 0.000 create a /a
