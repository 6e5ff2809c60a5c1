# no-stale-read
seed 1
link-micros 8000
at 0.000 create a /q
at 0.000 create-json a /q/a {"s":"off"}
at 400.000 set-json a /q/a {"s":"on"}
at 404.000 query all where=s:on
at 408.000 query all where=s:on
at 412.000 query all where=s:on
at 416.000 query all where=s:on
at 420.000 query all where=s:on
