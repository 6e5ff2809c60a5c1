# progress
seed 6
mode stock
