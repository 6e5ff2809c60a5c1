# replies-match-model
seed 1
at 0.000 create a /q
at 0.000 create-json a /q/a {"s":"off"}
at 0.000 hide a /q/a
at 400.000 query b where=s:off
