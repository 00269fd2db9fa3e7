// A permutation: a block cipher without a key.
module toy_permutation #(
  parameter integer BITS    = 384,
  parameter integer LATENCY = 1
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            start_i,
  input  wire [BITS-1:0] data_i,
  output wire            done_o,
  output wire [BITS-1:0] data_o
);
  toy_block #(.BITS(BITS), .LATENCY(LATENCY)) u_cipher (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .key_i({BITS{1'b0}}), .data_i(data_i),
    .done_o(done_o), .data_o(data_o)
  );
endmodule
