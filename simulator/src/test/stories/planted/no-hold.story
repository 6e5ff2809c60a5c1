# enough-copies
seed 5
mode cad
at 0.000 create a /a
