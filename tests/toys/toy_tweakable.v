// A tweakable block cipher of any latency. It takes every liberty that the contract allows:
// operands are sampled with start_i only, and data_o is junk until done_o.
module toy_tweakable #(
  parameter integer BITS     = 64,
  parameter integer ROUNDS   = 6,
  parameter integer LATENCY  = 1,
  parameter integer FINISHES = 1   // 0 plants a fault: done_o never rises
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            start_i,
  input  wire            decrypt_i,
  input  wire [BITS-1:0] key_i,
  input  wire [BITS-1:0] tweak_i,
  input  wire [BITS-1:0] data_i,
  output wire            done_o,
  output reg  [BITS-1:0] data_o
);
  reg  [10:0]     left_q;
  wire [BITS-1:0] mixed;

  toy_mix #(.BITS(BITS), .ROUNDS(ROUNDS)) u_mix (
    .decrypt_i(decrypt_i), .key_i(key_i), .tweak_i(tweak_i), .data_i(data_i), .data_o(mixed)
  );

  always @(posedge clk_i) begin
    if (rst_i) left_q <= 11'd0;
    else if (start_i) left_q <= LATENCY[10:0];
    else if (left_q != 11'd0) left_q <= left_q - 11'd1;

    if (start_i) data_o <= LATENCY[0] ? mixed : ~mixed;
    else if (left_q > 11'd1) data_o <= ~data_o;
  end

  assign done_o = FINISHES != 0 && left_q == 11'd1;
endmodule
