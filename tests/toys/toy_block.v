// A block cipher with neither tweak nor decryption.
module toy_block #(
  parameter integer BITS    = 16,
  parameter integer ROUNDS  = 6,
  parameter integer LATENCY = 1
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            start_i,
  input  wire [BITS-1:0] key_i,
  input  wire [BITS-1:0] data_i,
  output wire            done_o,
  output wire [BITS-1:0] data_o
);
  toy_tweakable #(.BITS(BITS), .ROUNDS(ROUNDS), .LATENCY(LATENCY)) u_cipher (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .decrypt_i(1'b0), .key_i(key_i),
    .tweak_i({BITS{1'b0}}), .data_i(data_i), .done_o(done_o), .data_o(data_o)
  );
endmodule
