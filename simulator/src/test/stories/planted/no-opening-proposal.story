# progress
seed 1
at 287.000 cut-power-in-write leader for 884
