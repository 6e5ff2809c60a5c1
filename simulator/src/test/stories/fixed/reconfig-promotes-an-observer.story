# Nothing made the observer flush the reconfig that needed its vote.
seed 7552
mode stock
reconfig yes
at 371.898 after reconfig reconfigure 1,3
at 534.366 reconfigure 2,3
