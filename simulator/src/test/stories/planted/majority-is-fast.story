# enough-copies
seed 9
voters 2
