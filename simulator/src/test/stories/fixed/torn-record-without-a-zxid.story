# The checker took a torn record, whose zxid read as zero, for the end of the log.
seed 194117
witnesses 3
reserve-kb 32
link-micros 8000
disk-micros 10000
backlog-kb 2
drift yes
at 0.000 create a /a
at 0.000 create b /b
at 132.437 compare-and-set a /a
at 141.226 create c /a/x
at 148.385 set a /a
at 267.983 create c /c
at 302.721 after promise slow-links all for 298
at 316.000 slow-links all for 35
at 323.205 slow-links all for 684
at 399.998 set-acl c /a
at 450.790 set-acl a /b
at 464.868 sync a
at 466.934 create a /c/x
at 520.165 create c /c
at 685.905 flood-writes b times 60
at 924.691 cut-power-in-write 1 for 263
