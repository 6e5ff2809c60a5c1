# enough-copies
seed 37
mode cad
at 0.000 create a /a
