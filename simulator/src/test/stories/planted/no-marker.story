# enough-copies
seed 37
