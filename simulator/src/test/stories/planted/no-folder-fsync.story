# enough-copies
seed 2
mode cad
