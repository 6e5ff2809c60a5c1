# witness-holds-the-rest
witnesses 3
at 0.000 create a /a
at 300.000 kill 1 for 700
at 500.000 set a /a
at 600.000 kill 2 for 20
