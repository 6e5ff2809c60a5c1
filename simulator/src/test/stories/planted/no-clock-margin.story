# lease-holder-is-current
seed 470
drift yes
at 383.242 pause 2 for 1182
at 461.045 set a /a
