# sound-disk-is-whole
seed 251
at 400.000 kill-in-write all for 25
at 400.000 flood-writes a times 3
at 618.000 cut-power all for 42
