# no-lost-watch
seed 10
at 0.000 create a /a
at 300.000 watch a /a
at 400.000 hand-over 2
at 400.000 after role-end pause 1 for 500
at 430.000 flood-writes b times 30
