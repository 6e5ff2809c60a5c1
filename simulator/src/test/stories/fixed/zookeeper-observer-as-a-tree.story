# A reconfig counted on a ZooKeeper observer, which acknowledges nothing.
seed 12795
servers 4
zookeeper 4
witnesses 2
reconfig yes
at 260.000 reconfigure 2,3,4
