# session-order
seed 10
at 400.000 hand-over 2
at 400.700 set a /a
at 400.000 after role-end pause 1 for 1300
at 450.000 vanish a for 1
at 910.000 kill 2 for 10
