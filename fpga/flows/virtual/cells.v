// The cells, other than LUTs and flip-flops, that a mapped netlist may hold.
(* blackbox *) module MUXCY (input DI, input CI, input S, output O); endmodule
(* blackbox *) module XORCY (input LI, input CI, output O); endmodule
