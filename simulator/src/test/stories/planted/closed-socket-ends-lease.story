# lease-holder-is-current
seed 455
servers 4
mode cad-async
zookeeper 4
clients 4
link-micros 2000
snap-count 4
at 0.000 create a /a
at 0.000 create b /b
at 318.000 kill 1,2,3,4 for 49
at 321.132 create-ephemeral d /a/y
at 328.054 after snapshot break-link cued
at 382.645 create-sequential c /a/n
