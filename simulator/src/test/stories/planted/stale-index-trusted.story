# replies-match-model
seed 1
at 0.000 create a /q
at 0.000 create-json a /q/a {"s":"off"}
at 0.000 declare-index a of s
at 500.000 set-json a /q/a {"s":"on"}
at 500.000 query a where=s:on
