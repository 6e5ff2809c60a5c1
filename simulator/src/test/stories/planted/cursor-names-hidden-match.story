# cursor-hides-values
seed 1
at 0.000 create a /q
at 0.000 create-json a /q/a {"s":"on"}
at 0.000 create-json a /q/b {"s":"on"}
at 0.000 hide a /q/b
at 0.000 create-json a /q/c {"s":"off"}
at 0.000 create-json a /q/d {"s":"on"}
at 0.000 declare-index a of s
at 500.000 query b where=s:on&limit=1
