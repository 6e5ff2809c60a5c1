# equal-trees
witnesses 3
at 0.000 create a /a
at 300.000 kill 1 for 400
at 600.000 set a /a
at 699.000 kill 2 for 300
