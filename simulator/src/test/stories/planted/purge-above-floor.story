# progress
servers 5
voters 5
witnesses 4,5
snap-count 4
until-ms 1400
at 0.000 create a /a
at 400.000 kill 3,5 for 800
at 600.000 flood-writes a times 10
at 700.000 flood-writes a times 10
at 800.000 flood-writes a times 10
at 900.000 flood-writes a times 10
at 1000.000 purge all
at 1100.000 kill 3,4 for ever
