# A server that had promised an epoch which never began could not join the leader.
seed 39273
at 317.011 after role-end fail-write 2
at 617.253 after promise break-link leader
at 643.637 set a /a
at 644.578 fail-write 1
