# session-order
seed 2
at 400.000 hand-over 2
at 400.700 set a /a
at 400.000 after role-end pause 1 for 300
at 450.000 vanish a for 1
