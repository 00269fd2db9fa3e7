# For xsim. The testbench stops at each end of the stretch to be logged.
run all
open_saif activity.saif
log_saif [get_objects -r /testbench/dut/*]
run all
close_saif
run all
quit
