# members-only
seed 94
at 173.602 pry 3
