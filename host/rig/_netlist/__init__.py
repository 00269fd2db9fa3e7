"""From Verilog to a netlist of LUTs and flip-flops, through Yosys."""
