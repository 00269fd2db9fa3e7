# Writes the routed design as a netlist with its delays. Runs in the folder of routed.dcp.
open_checkpoint routed.dcp
# The netlist names its delay file itself, so elaboration needs no path into the testbench.
write_verilog -mode timesim -nolib -sdf_anno true -force -file routed.v
write_sdf -mode timesim -process_corner slow -force -file routed.sdf
