# The witness kept a leader whose reconfig only the next leader could finish.
seed 398220
servers 5
zookeeper 5
witnesses 2
reconfig yes
until-ms 1603
at 677.296 reconfigure 1,2,3,4,5
at 801.603 stall-disk 5 for ever
at 1127.391 reconfigure 1,3,4
at 1256.031 reconfigure 1,2,5
