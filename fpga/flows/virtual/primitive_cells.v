// The cells of primitives.v that mapping leaves alone.
(* blackbox *) module RIG_LUT #(parameter [63:0] LUT = 0) (input [5:0] A, output Y); endmodule
(* blackbox *) module RIG_MUXCY (input DI, input CI, input S, output O); endmodule
(* blackbox *) module RIG_XORCY (input LI, input CI, output O); endmodule
(* blackbox *) module RIG_SRL #(parameter [31:0] INIT = 0, parameter [4:0] TAP = 31)
  (input C, input E, input D, input [4:0] A, output Y, output LAST);
endmodule
