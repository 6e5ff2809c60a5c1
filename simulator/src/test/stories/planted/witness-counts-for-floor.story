# witness-holds-the-rest
witnesses 3
reserve-kb 6
at 0.000 create a /a
at 300.000 kill 1 for 700
at 500.000 flood-writes a times 20
