# A write was checked against the ACL before the one proposed ahead of it.
seed 51
link-micros 8000
at 0.000 create a /a
at 442.711 set a /a
at 443.712 set-acl b /a
