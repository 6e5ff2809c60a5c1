# A reconfig that gave weight to a voter could not be finished by the next leader.
seed 8397
servers 5
voters 5
reconfig yes
weights yes
at 595.156 after reconfig cut-power leader for 984
at 598.997 reconfigure 2,5
