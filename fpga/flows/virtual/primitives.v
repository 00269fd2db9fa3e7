// Xilinx primitives, in terms of what the flow maps. Read only for a design that names one.
// LUTs, carry cells and shift registers stay as instantiated; the rest is mapped like plain Verilog.
// An open control or carry input is idle, as on a device: hence the `===` and `!==`.

module GND (output G); assign G = 1'b0; endmodule
module VCC (output P); assign P = 1'b1; endmodule
module INV (output O, input I); assign O = !I; endmodule
module BUFG (output O, input I); assign O = I; endmodule
module BUFGCE (output O, input CE, I);
  reg held;
  always @* if (!I) held = CE;
  assign O = I & held;
endmodule

module LUT1 #(parameter [1:0] INIT = 0) (output O, input I0);
  RIG_LUT #(.LUT(INIT)) lut (.A({5'b0, I0}), .Y(O));
endmodule
module LUT2 #(parameter [3:0] INIT = 0) (output O, input I0, I1);
  RIG_LUT #(.LUT(INIT)) lut (.A({4'b0, I1, I0}), .Y(O));
endmodule
module LUT3 #(parameter [7:0] INIT = 0) (output O, input I0, I1, I2);
  RIG_LUT #(.LUT(INIT)) lut (.A({3'b0, I2, I1, I0}), .Y(O));
endmodule
module LUT4 #(parameter [15:0] INIT = 0) (output O, input I0, I1, I2, I3);
  RIG_LUT #(.LUT(INIT)) lut (.A({2'b0, I3, I2, I1, I0}), .Y(O));
endmodule
module LUT5 #(parameter [31:0] INIT = 0) (output O, input I0, I1, I2, I3, I4);
  RIG_LUT #(.LUT(INIT)) lut (.A({1'b0, I4, I3, I2, I1, I0}), .Y(O));
endmodule
module LUT6 #(parameter [63:0] INIT = 0) (output O, input I0, I1, I2, I3, I4, I5);
  RIG_LUT #(.LUT(INIT)) lut (.A({I5, I4, I3, I2, I1, I0}), .Y(O));
endmodule
module LUT6_2 #(parameter [63:0] INIT = 0) (output O6, O5, input I0, I1, I2, I3, I4, I5);
  RIG_LUT #(.LUT(INIT)) lut6 (.A({I5, I4, I3, I2, I1, I0}), .Y(O6));
  RIG_LUT #(.LUT(INIT)) lut5 (.A({1'b0, I4, I3, I2, I1, I0}), .Y(O5));
endmodule

module MUXF7 (output O, input I0, I1, S); assign O = S ? I1 : I0; endmodule
module MUXF8 (output O, input I0, I1, S); assign O = S ? I1 : I0; endmodule

module MUXCY (output O, input CI, DI, S); RIG_MUXCY u (.DI(DI), .CI(CI), .S(S), .O(O)); endmodule
module XORCY (output O, input CI, LI); RIG_XORCY u (.LI(LI), .CI(CI), .O(O)); endmodule
module CARRY4 (output [3:0] CO, O, input CI, CYINIT, input [3:0] DI, S);
  wire [3:0] carry = {CO[2:0], CI === 1'b1 || CYINIT === 1'b1};
  RIG_MUXCY mux [3:0] (.DI(DI), .CI(carry), .S(S), .O(CO));
  RIG_XORCY sum [3:0] (.LI(S), .CI(carry), .O(O));
endmodule

module FDRE #(parameter [0:0] INIT = 0, IS_C_INVERTED = 0, IS_D_INVERTED = 0, IS_R_INVERTED = 0)
  (output reg Q, input C, CE, D, R);
  wire clock = C ^ IS_C_INVERTED, reset = (R === 1'b1) ^ IS_R_INVERTED;
  initial Q = INIT;
  always @(posedge clock)
    if (reset) Q <= 1'b0; else if (CE !== 1'b0) Q <= D ^ IS_D_INVERTED;
endmodule
module FDSE #(parameter [0:0] INIT = 1, IS_C_INVERTED = 0, IS_D_INVERTED = 0, IS_S_INVERTED = 0)
  (output reg Q, input C, CE, D, S);
  wire clock = C ^ IS_C_INVERTED, reset = (S === 1'b1) ^ IS_S_INVERTED;
  initial Q = INIT;
  always @(posedge clock)
    if (reset) Q <= 1'b1; else if (CE !== 1'b0) Q <= D ^ IS_D_INVERTED;
endmodule
module FDCE #(parameter [0:0] INIT = 0, IS_C_INVERTED = 0, IS_D_INVERTED = 0, IS_CLR_INVERTED = 0)
  (output reg Q, input C, CE, CLR, D);
  wire clock = C ^ IS_C_INVERTED, reset = (CLR === 1'b1) ^ IS_CLR_INVERTED;
  initial Q = INIT;
  always @(posedge clock, posedge reset)
    if (reset) Q <= 1'b0; else if (CE !== 1'b0) Q <= D ^ IS_D_INVERTED;
endmodule
module FDPE #(parameter [0:0] INIT = 1, IS_C_INVERTED = 0, IS_D_INVERTED = 0, IS_PRE_INVERTED = 0)
  (output reg Q, input C, CE, D, PRE);
  wire clock = C ^ IS_C_INVERTED, reset = (PRE === 1'b1) ^ IS_PRE_INVERTED;
  initial Q = INIT;
  always @(posedge clock, posedge reset)
    if (reset) Q <= 1'b1; else if (CE !== 1'b0) Q <= D ^ IS_D_INVERTED;
endmodule

module SRL16E #(parameter [15:0] INIT = 0, parameter [0:0] IS_CLK_INVERTED = 0)
  (output Q, input A0, A1, A2, A3, CE, CLK, D);
  RIG_SRL #(.INIT(INIT), .TAP(15)) srl
    (.C(CLK ^ IS_CLK_INVERTED), .E(CE), .D(D), .A({1'b0, A3, A2, A1, A0}), .Y(Q), .LAST());
endmodule
module SRLC16E #(parameter [15:0] INIT = 0, parameter [0:0] IS_CLK_INVERTED = 0)
  (output Q, Q15, input A0, A1, A2, A3, CE, CLK, D);
  RIG_SRL #(.INIT(INIT), .TAP(15)) srl
    (.C(CLK ^ IS_CLK_INVERTED), .E(CE), .D(D), .A({1'b0, A3, A2, A1, A0}), .Y(Q), .LAST(Q15));
endmodule
module SRLC32E #(parameter [31:0] INIT = 0, parameter [0:0] IS_CLK_INVERTED = 0)
  (output Q, Q31, input [4:0] A, input CE, CLK, D);
  RIG_SRL #(.INIT(INIT), .TAP(31)) srl
    (.C(CLK ^ IS_CLK_INVERTED), .E(CE), .D(D), .A(A), .Y(Q), .LAST(Q31));
endmodule

module ROM16X1 #(parameter [15:0] INIT = 0) (output O, input A0, A1, A2, A3);
  assign O = INIT[{A3, A2, A1, A0}];
endmodule
module ROM32X1 #(parameter [31:0] INIT = 0) (output O, input A0, A1, A2, A3, A4);
  assign O = INIT[{A4, A3, A2, A1, A0}];
endmodule
module ROM64X1 #(parameter [63:0] INIT = 0) (output O, input A0, A1, A2, A3, A4, A5);
  assign O = INIT[{A5, A4, A3, A2, A1, A0}];
endmodule
module ROM128X1 #(parameter [127:0] INIT = 0) (output O, input A0, A1, A2, A3, A4, A5, A6);
  assign O = INIT[{A6, A5, A4, A3, A2, A1, A0}];
endmodule
module ROM256X1 #(parameter [255:0] INIT = 0) (output O, input A0, A1, A2, A3, A4, A5, A6, A7);
  assign O = INIT[{A7, A6, A5, A4, A3, A2, A1, A0}];
endmodule

// Written at WA, and read there and at RA. A read port that nothing uses is optimised away.
module RIG_RAM #(parameter ABITS = 5, WIDTH = 1, parameter [(WIDTH << ABITS) - 1:0] INIT = 0)
  (input C, WE, input [ABITS-1:0] WA, RA, input [WIDTH-1:0] D, output [WIDTH-1:0] WO, RO);
  (* ram_style = "distributed" *) reg [WIDTH-1:0] words [0:(1 << ABITS) - 1];
  integer i;
  initial for (i = 0; i < 1 << ABITS; i = i + 1) words[i] = INIT[WIDTH * i +: WIDTH];
  always @(posedge C) if (WE) words[WA] <= D;
  assign WO = words[WA], RO = words[RA];
endmodule
module RAM16X1S #(parameter [15:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output O, input A0, A1, A2, A3, D, WCLK, WE);
  wire [3:0] a = {A3, A2, A1, A0};
  RIG_RAM #(4, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .WA(a), .RA(a), .D(D), .RO(O));
endmodule
module RAM32X1S #(parameter [31:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output O, input A0, A1, A2, A3, A4, D, WCLK, WE);
  wire [4:0] a = {A4, A3, A2, A1, A0};
  RIG_RAM #(5, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .WA(a), .RA(a), .D(D), .RO(O));
endmodule
module RAM64X1S #(parameter [63:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output O, input A0, A1, A2, A3, A4, A5, D, WCLK, WE);
  wire [5:0] a = {A5, A4, A3, A2, A1, A0};
  RIG_RAM #(6, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .WA(a), .RA(a), .D(D), .RO(O));
endmodule
module RAM128X1S #(parameter [127:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output O, input A0, A1, A2, A3, A4, A5, A6, D, WCLK, WE);
  wire [6:0] a = {A6, A5, A4, A3, A2, A1, A0};
  RIG_RAM #(7, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .WA(a), .RA(a), .D(D), .RO(O));
endmodule
module RAM256X1S #(parameter [255:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output O, input [7:0] A, input D, WCLK, WE);
  wire [7:0] a = A;
  RIG_RAM #(8, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .WA(a), .RA(a), .D(D), .RO(O));
endmodule
module RAM16X1D #(parameter [15:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output DPO, SPO, input D, WCLK, WE,
   input A0, A1, A2, A3, DPRA0, DPRA1, DPRA2, DPRA3);
  RIG_RAM #(4, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .D(D), .WO(SPO), .RO(DPO),
    .WA({A3, A2, A1, A0}), .RA({DPRA3, DPRA2, DPRA1, DPRA0}));
endmodule
module RAM32X1D #(parameter [31:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output DPO, SPO, input D, WCLK, WE,
   input A0, A1, A2, A3, A4, DPRA0, DPRA1, DPRA2, DPRA3, DPRA4);
  RIG_RAM #(5, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .D(D), .WO(SPO), .RO(DPO),
    .WA({A4, A3, A2, A1, A0}), .RA({DPRA4, DPRA3, DPRA2, DPRA1, DPRA0}));
endmodule
module RAM64X1D #(parameter [63:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output DPO, SPO, input D, WCLK, WE,
   input A0, A1, A2, A3, A4, A5, DPRA0, DPRA1, DPRA2, DPRA3, DPRA4, DPRA5);
  RIG_RAM #(6, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .D(D), .WO(SPO), .RO(DPO),
    .WA({A5, A4, A3, A2, A1, A0}), .RA({DPRA5, DPRA4, DPRA3, DPRA2, DPRA1, DPRA0}));
endmodule
module RAM128X1D #(parameter [127:0] INIT = 0, parameter [0:0] IS_WCLK_INVERTED = 0)
  (output DPO, SPO, input D, WCLK, WE,
   input [6:0] A, DPRA);
  RIG_RAM #(7, 1, INIT) ram (.C(WCLK ^ IS_WCLK_INVERTED), .WE(WE), .D(D), .WO(SPO), .RO(DPO),
    .WA(A), .RA(DPRA));
endmodule
module RAM32M #(parameter [63:0] INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0,
                parameter [0:0] IS_WCLK_INVERTED = 0)
  (output [1:0] DOA, DOB, DOC, DOD, input [4:0] ADDRA, ADDRB, ADDRC, ADDRD,
   input [1:0] DIA, DIB, DIC, DID, input WCLK, WE);
  wire c = WCLK ^ IS_WCLK_INVERTED;
  RIG_RAM #(5, 2, INIT_A) ram_a (.C(c), .WE(WE), .WA(ADDRD), .RA(ADDRA), .D(DIA), .RO(DOA));
  RIG_RAM #(5, 2, INIT_B) ram_b (.C(c), .WE(WE), .WA(ADDRD), .RA(ADDRB), .D(DIB), .RO(DOB));
  RIG_RAM #(5, 2, INIT_C) ram_c (.C(c), .WE(WE), .WA(ADDRD), .RA(ADDRC), .D(DIC), .RO(DOC));
  RIG_RAM #(5, 2, INIT_D) ram_d (.C(c), .WE(WE), .WA(ADDRD), .RA(ADDRD), .D(DID), .RO(DOD));
endmodule
module RAM64M #(parameter [63:0] INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0,
                parameter [0:0] IS_WCLK_INVERTED = 0)
  (output DOA, DOB, DOC, DOD, input [5:0] ADDRA, ADDRB, ADDRC, ADDRD,
   input DIA, DIB, DIC, DID, input WCLK, WE);
  wire c = WCLK ^ IS_WCLK_INVERTED;
  RIG_RAM #(6, 1, INIT_A) ram_a (.C(c), .WE(WE), .WA(ADDRD), .RA(ADDRA), .D(DIA), .RO(DOA));
  RIG_RAM #(6, 1, INIT_B) ram_b (.C(c), .WE(WE), .WA(ADDRD), .RA(ADDRB), .D(DIB), .RO(DOB));
  RIG_RAM #(6, 1, INIT_C) ram_c (.C(c), .WE(WE), .WA(ADDRD), .RA(ADDRC), .D(DIC), .RO(DOC));
  RIG_RAM #(6, 1, INIT_D) ram_d (.C(c), .WE(WE), .WA(ADDRD), .RA(ADDRD), .D(DID), .RO(DOD));
endmodule
