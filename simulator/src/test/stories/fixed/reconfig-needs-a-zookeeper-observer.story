# It is sent no proposals, and the leader waited for its vote for ever.
seed 90797
zookeeper 3
link-micros 8000
reconfig yes
at 282.500 reconfigure 2,3
at 302.585 reconfigure 1,2
