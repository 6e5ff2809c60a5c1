# enough-copies
seed 1
mode cad
flush-ms 3600000
at 0.000 create a /q
at 0.000 create-json a /q/a {"s":"on"}
at 300.000 get a /q/a
at 400.000 set-json a /q/a {"s":"off"}
at 420.000 query b where=s:on
